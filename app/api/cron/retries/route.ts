export { answerCron as GET, answerCron as POST } from '@/lib/worker/cron';

export const maxDuration = 60;
