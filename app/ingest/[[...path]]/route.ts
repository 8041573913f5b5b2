// The SDKs' ingest calls, which Hookwell lacks, get the API's 404 in JSON.
export { DELETE, GET, OPTIONS, PATCH, POST, PUT } from '@/app/api/v1/[[...path]]/route';

export const dynamic = 'force-dynamic';
