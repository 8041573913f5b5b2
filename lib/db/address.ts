import type pg from 'pg';
import { config } from '@/lib/config';
import { once } from '@/lib/once';
import { PlainConnection } from './connection';

/** Where the embedded database listens, once this process has started it. */
export const embeddedSocket = once('embeddedSocket', () => ({ folder: undefined as string | undefined }));

/** Someone who names a schema expects an install apart, and would silently share this one. */
function refuseOtherSchema(url: string) {
  const params = new URLSearchParams(url.split('?')[1]);
  const inOptions = /search_path=(\S+)/.exec(params.get('options') ?? '')?.[1];
  const named = params.get('schema') ?? params.get('currentSchema') ?? params.get('search_path') ?? inOptions;
  // Prisma's own examples end in `?schema=public`, which asks for nothing.
  if (!named || named.split(',').some((name) => name === 'hookwell') || named === 'public') return;
  throw new Error(
    `The database URL names the schema "${named}", but Hookwell's tables are always in the schema "hookwell". ` +
      'Give each install a database of its own, and take the schema out of the URL.',
  );
}

/** How to reach the PostgreSQL at `url` or, without one, the embedded database. */
export function address(url = config().DATABASE_URL): pg.ClientConfig {
  if (url) {
    refuseOtherSchema(url);
    return {
      connectionString: url,
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    };
  }
  const { folder } = embeddedSocket();
  if (!folder) throw new Error('Set DATABASE_URL: only the `hookwell` command can run the embedded database.');
  return { host: folder, user: 'postgres', database: 'postgres', ssl: false };
}

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/;

/** Why a connection failed, with what to do where the driver's words do not say. */
export function whyNoConnection(error: unknown) {
  const { message, code = '' } = error as NodeJS.ErrnoException;
  if (!UNTRUSTED.test(code)) return message || code;
  return (
    `its certificate is not signed by an authority that this machine knows (${message}). Unlike psql, Hookwell checks ` +
    "it under sslmode=require too. Download your provider's CA certificate, and end the URL with " +
    '?sslmode=verify-full&sslrootcert=/path/to/ca.pem. To encrypt without the check, as psql does, end it with ' +
    '?sslmode=require&uselibpqcompat=true.'
  );
}

/** A connection outside the pools, on which a statement may take as long as it needs. */
export async function connectPlainly(url?: string) {
  const connection = new PlainConnection({ ...address(url), application_name: 'hookwell maintenance' });
  await connection.connect().catch((cause) => {
    throw new Error(`Cannot connect to the database: ${whyNoConnection(cause)}`, { cause });
  });
  return connection;
}
