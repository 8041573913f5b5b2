import { answerCron } from '@/lib/worker/cron';

const handle = (request: Request) => answerCron(request);

export const maxDuration = 60;

export { handle as GET, handle as POST };
