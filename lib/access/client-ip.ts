import { once } from '@/lib/once';

export const CLIENT_IP_HEADER = 'x-hookwell-client-ip';

const header = once('clientIpHeader', () => ({ trusted: false }));

/** Hookwell's server calls this, and overwrites the header on every request. Under `next start` anyone could send it. */
export function trustClientIpHeader() {
  header().trusted = true;
}

export const clientIp = (headers: Pick<Headers, 'get'>) =>
  (header().trusted && headers.get(CLIENT_IP_HEADER)) || undefined;
