import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Svix } from 'svix';
import { inRoot } from '../../scripts/run.js';
import { freePort } from './ports';
import { createDatabase, query } from './postgres';
import { startProgram } from './program';

/** A setting given as `undefined` is left unset. */
type Env = Record<string, string | undefined>;

/** `program` is another build's `hookwell` command. */
type Options = { env?: Env; embedded?: boolean; databaseUrl?: string; program?: string };

export type Hookwell = Awaited<ReturnType<typeof launch>>;

const secret = () => randomBytes(32).toString('hex');

/** The built server, in a process of its own, on a fresh database. It inherits none of this shell's settings. */
export async function startHookwell({ env, embedded, databaseUrl, program }: Options = {}) {
  return launch(program, {
    PATH: process.env.PATH,
    TZ: 'America/Denver',
    NEXT_TELEMETRY_DISABLED: '1',
    DATABASE_URL: embedded ? undefined : (databaseUrl ?? (await createDatabase())),
    API_KEY: secret(),
    SECRET_KEY: secret(),
    CRON_SECRET: secret(),
    ALLOWED_SUBNETS: 'loopback',
    ADMIN_EMAIL: 'admin@example.com',
    ADMIN_PASSWORD: secret(),
    ...env,
  });
}

async function launch(program = inRoot('dist/hookwell.js'), settings: Env) {
  // A working folder of its own keeps a developer's .env out.
  const cwd = await mkdtemp(path.join(tmpdir(), 'hookwell-'));
  const removeFolder = () => rm(cwd, { recursive: true, force: true });
  const env: Env = { DATA_DIR: path.join(cwd, 'data'), ...settings, PORT: settings.PORT ?? String(await freePort()) };
  const url = `http://127.0.0.1:${env.PORT}`;
  const args = [program, 'start'];
  const start = () => startProgram(process.execPath, args, /Hookwell is running at/, { cwd, env });
  const runs = [
    await start().catch(async (error) => {
      await removeFolder();
      throw error;
    }),
  ];
  const others = [];

  /** A `route` that does not begin with /api/ is under /api/v1. Text and bytes are sent as they are, all else as JSON. */
  async function api(method: string, route: string, body?: unknown, headers: Record<string, string> = {}) {
    const sent = new Headers({ authorization: `Bearer ${env.API_KEY}` });
    if (body !== undefined) sent.set('content-type', 'application/json');
    for (const [name, value] of Object.entries(headers)) sent.set(name, value);
    const response = await fetch(url + (route.startsWith('/api/') ? route : `/api/v1${route}`), {
      method,
      headers: sent,
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
      redirect: 'manual',
    });
    const text = await response.text();
    const isJson = text && /[/+]json\b/.test(response.headers.get('content-type') ?? '');
    return { status: response.status, body: isJson ? JSON.parse(text) : undefined, text, headers: response.headers };
  }

  return {
    url,
    env,
    apiKey: env.API_KEY,
    api,
    svix: new Svix(env.API_KEY ?? '', { serverUrl: url, numRetries: 0 }),
    cron: () => api('GET', '/api/cron/retries', undefined, { authorization: `Bearer ${env.CRON_SECRET}` }),
    sql(text: string, values?: unknown[]) {
      if (!env.DATABASE_URL) throw new Error('Only the server can open its embedded database.');
      return query(env.DATABASE_URL, text, values);
    },
    pid: () => runs.at(-1).pid,
    /** All that the server has printed, across restarts. */
    output: () => runs.map((run) => run.output()).join(''),
    kill: (signal?: NodeJS.Signals) => runs.at(-1).kill(signal),
    /** Shuts down gracefully if it still runs, then starts on the same port and data, with `changes` to its settings. */
    async restart(changes: Env = {}) {
      await runs.at(-1).kill('SIGTERM');
      Object.assign(env, changes);
      runs.push(await start());
    },
    /** A second process on the same database. It stops when this one does. */
    async another(changes: Env = {}) {
      const other = await launch(program, { ...env, PORT: undefined, ...changes });
      others.push(other);
      return other;
    },
    async stop() {
      await Promise.all([runs.at(-1).kill(), ...others.map((other) => other.stop())]);
      await removeFolder();
    },
  };
}
