import { api } from '@/lib/api/app';

// `hookwell start` answers these paths itself, without Next. This serves them under plain `next start`.
const handle = (request: Request) => api.fetch(request);

export const dynamic = 'force-dynamic';

export { handle as DELETE, handle as GET, handle as OPTIONS, handle as PATCH, handle as POST, handle as PUT };
