import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inRoot } from '../../scripts/run.js';
import { startHookwell } from '../support/hookwell';
import { freePort } from '../support/ports';
import { startPostgres } from '../support/postgres';
import { startProgram } from '../support/program';

export const PEERS = ['bullmq', 'graphile'];

const AS_NPM_START = '--max-semi-space-size=32';

async function startPeer(name, databaseUrl, stops) {
  const env = { DATABASE_URL: databaseUrl, PORT: await freePort(), REDIS_PORT: await freePort() };
  if (name === 'bullmq') {
    const folder = mkdtempSync(join(tmpdir(), 'hookwell-redis-'));
    // Synced once a second, as BullMQ advises for production.
    const args = [
      '--bind',
      '127.0.0.1',
      '--port',
      env.REDIS_PORT,
      '--dir',
      folder,
      '--save',
      '',
      '--appendonly',
      'yes',
    ];
    const redis = await startProgram('redis-server', args, /Ready to accept/);
    stops.push(() => redis.kill().then(() => rmSync(folder, { recursive: true })));
  }
  const peer = await startProgram(process.execPath, [inRoot('tests/bench/peers/sender.js'), name], /listening/, {
    env,
  });
  return { url: `http://127.0.0.1:${env.PORT}`, apiKey: '', pid: () => peer.pid, stop: () => peer.kill() };
}

/** Runs `work` against a sender on a new PostgreSQL, with fsync on and its other settings at their defaults. */
export async function withSender(name, { env, embedded } = {}, work) {
  const stops = [];
  try {
    const postgres = embedded ? undefined : await startPostgres(['fsync=on']);
    stops.push(() => postgres?.stop());
    const databaseUrl = postgres?.url;
    const sender = PEERS.includes(name)
      ? await startPeer(name, databaseUrl, stops)
      : await startHookwell({ env: { NODE_OPTIONS: AS_NPM_START, ...env }, embedded, databaseUrl });
    stops.push(() => sender.stop());
    return await work(sender);
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}

export async function call({ url, apiKey }, method, path, fields?) {
  const headers = { authorization: `Bearer ${apiKey}` };
  const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(fields) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
  return text && JSON.parse(text);
}

export const forgetPeak = (sender) => writeFileSync(`/proc/${sender.pid()}/clear_refs`, '5');

export const peakMegabytes = (sender) =>
  Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${sender.pid()}/status`, 'utf8'))[1] * 0.001024);
