// Usage: node sender.js bullmq|graphile
// The sender that a team would write on a job queue: store the event, queue a job per endpoint, sign, POST, store the
// attempt. It checks no key, input or address and keeps its endpoints in memory, all of which favours it.
import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import pg from 'pg';
import { Agent } from 'undici';

const CONCURRENCY = 200;
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 20 });
const agent = new Agent({ headersTimeout: 15_000 });
const subscribers = new Map();
const endpoints = new Map();

await pool.query(`
  create table event (id text primary key, subscriber text, type text, payload text, key text unique, at timestamptz default now());
  create table attempt (id bigserial primary key, event text, endpoint text, status int, response text, ms int, at timestamptz default now());
  create index on event (subscriber, at); create index on attempt (event); create index on attempt (endpoint, at)`);

const STORE = 'insert into event (id, subscriber, type, payload, key) values ($1, $2, $3, $4, $5)';
const LOG = 'insert into attempt (event, endpoint, status, response, ms) values ($1, $2, $3, $4, $5)';

async function deliver({ event, endpoint, payload }) {
  const { url, key } = endpoints.get(endpoint);
  const began = Date.now();
  const timestamp = String(Math.floor(began / 1000));
  const mac = createHmac('sha256', key).update(`${event}.${timestamp}.`).update(payload).digest('base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': event,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${mac}`,
  };
  const answer = { status: 0, text: '' };
  await new Promise((resolve, reject) => {
    const handler = {
      onRequestStart() {},
      onResponseStart: (_, status) => (answer.status = status),
      onResponseData: (_, chunk) => (answer.text += chunk),
      onResponseEnd: resolve,
      onResponseError: (_, error) => reject(error),
    };
    agent.dispatch({ origin: url.origin, path: url.pathname, method: 'POST', headers, body: payload }, handler);
  });
  await pool.query({
    name: 'log',
    text: LOG,
    values: [event, endpoint, answer.status, answer.text, Date.now() - began],
  });
}

async function bullmq() {
  const { Queue, Worker } = await import('bullmq');
  const connection = { host: '127.0.0.1', port: Number(process.env.REDIS_PORT) };
  const queue = new Queue('webhooks', { connection, defaultJobOptions: { attempts: 6, removeOnComplete: true } });
  await new Worker('webhooks', ({ data }) => deliver(data), { connection, concurrency: CONCURRENCY }).waitUntilReady();
  return async (values, jobs) => {
    await pool.query({ name: 'store', text: STORE, values });
    if (jobs.length === 1) await queue.add('deliver', jobs[0]);
    else await queue.addBulk(jobs.map((data) => ({ name: 'deliver', data })));
  };
}

async function graphile() {
  const { Logger, run } = await import('graphile-worker');
  const worker = {
    concurrentJobs: CONCURRENCY,
    localQueue: { size: 500 },
    completeJobBatchDelay: 50,
    failJobBatchDelay: 250,
  };
  await run({ pgPool: pool, logger: new Logger(() => () => {}), taskList: { deliver }, preset: { worker } });
  const text = `with stored as (${STORE}) select count(*) from graphile_worker.add_jobs(array(
    select ('deliver', job, null, null, 6, null, null, null)::graphile_worker.job_spec from json_array_elements($6) job))`;
  return (values, jobs) => pool.query({ name: 'store', text, values: [...values, JSON.stringify(jobs)] });
}

const accept = await { bullmq, graphile }[process.argv[2]]();

async function answer(request, fields) {
  const [subscriber, thing] = request.url.split(/[/?]/).slice(4);
  const id = Date.now().toString(36) + randomUUID();
  if (thing === 'msg') {
    const payload = JSON.stringify(fields.payload);
    const jobs = subscribers.get(subscriber).map((endpoint) => ({ event: id, endpoint, payload }));
    await accept([id, subscriber, fields.eventType, payload, request.headers['idempotency-key']], jobs);
  } else if (thing === 'endpoint') {
    endpoints.set(id, { url: new URL(fields.url), key: randomBytes(32) });
    subscribers.get(subscriber).push(id);
  } else {
    subscribers.set(id, []);
  }
  return JSON.stringify({ id });
}

createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', async () => {
    const text = await answer(request, JSON.parse(Buffer.concat(chunks)));
    response.statusCode = 202;
    response.setHeader('content-type', 'application/json').end(text);
  });
}).listen(Number(process.env.PORT), '127.0.0.1', () => console.log('listening'));
