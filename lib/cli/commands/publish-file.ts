import { hash, randomBytes } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { memberSpan } from '@/lib/json-source';
import { connect, type ServerOptions } from '../client';
import { type JsonLine, readJsonLines } from '../json-lines';
import { count, lineFailures, print } from '../output';

const MAX_LINE_MIB = 3;
const BATCH_LINES = 1000;
// With one more line of the greatest length, this stays under the API's 16 MiB.
const BATCH_BYTES = 4 * 1024 * 1024;

type Entry = { line: number } & ({ message: string } | { problem: string });

const digest = (parts: unknown[]) => hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 24);
const trimmed = (value: unknown) => (typeof value === 'string' ? value.trim() : value);

/**
 * Gives each line without an eventId one made from the file's name, the line's content and how many like it came
 * before. The server refuses an eventId for as long as it keeps the event, whereas an idempotency key lasts a day.
 * The line's number plays no part, so fixing, adding or removing other lines changes nothing.
 */
function identifier(name: string) {
  const timesSeen = new Map<string, number>();
  const lineOfOwnId = new Map<string, number>();

  return (read: JsonLine): Entry => {
    if ('problem' in read) return read;
    const { line, text, value } = read;
    const [app, eventId] = [trimmed(value.app), trimmed(value.eventId)];
    if (eventId != null) {
      const key = digest([app, eventId]);
      const first = lineOfOwnId.get(key);
      if (first) return { line, problem: `eventId: Line ${first} has the same one, for the same subscriber.` };
      lineOfOwnId.set(key, line);
      return { line, message: text };
    }
    const span = memberSpan(text, 'payload');
    const rest = [value.channels, value.tags, value.deliverAt, value.transformationsParams];
    const key = digest([name, app, trimmed(value.eventType), span && text.slice(...span), ...rest]);
    const times = (timesSeen.get(key) ?? 0) + 1;
    timesSeen.set(key, times);
    const comma = Object.keys(value).length ? ',' : '';
    return { line, message: `${text.slice(0, -1)}${comma}"eventId":"file.${key}.${times}"}` };
  };
}

/** Standard input, `<(command)` and the like, whose path is the same whatever comes through them. */
const isPipe = async (file: string) =>
  file === '-' || /^\/(dev\/stdin$|dev\/fd\/|proc\/self\/fd\/)/.test(file) || (await stat(file)).isFIFO();

export async function publishFile(options: ServerOptions & { file: string; name?: string }) {
  const call = await connect(options);
  // A pipe's lines are new events. The name made for this run lets a later one continue it.
  const madeName = !options.name && (await isPipe(options.file)) ? `pipe-${randomBytes(8).toString('hex')}` : undefined;
  const name = madeName ?? options.name ?? basename(options.file);
  const again = madeName ? `again with --name ${madeName}` : 'again';
  const identify = identifier(name);
  const failures = lineFailures();
  const totals = { published: 0, alreadyPublished: 0, unmatched: 0 };
  let [batch, bytes] = [[] as Entry[], 0];

  // One batch at a time, which keeps the file's order.
  async function send() {
    const messages = batch.flatMap((entry) => ('message' in entry ? entry.message : []));
    type Answer = { data: { code?: string; detail: string; endpointCount: number }[] };
    const { data }: Answer = messages.length
      ? await call<Answer>('POST', '/batch/msg?with_content=false', `{"messages":[${messages}]}`).catch(stopped)
      : { data: [] };
    for (const entry of batch) {
      const answer = 'problem' in entry ? { code: 'invalid', detail: entry.problem, endpointCount: 0 } : data.shift()!;
      if (answer.code === 'conflict') totals.alreadyPublished++;
      else if (answer.code) failures.add(entry.line, answer.detail);
      else totals.published++;
      if (!answer.code && !answer.endpointCount) totals.unmatched++;
    }
    [batch, bytes] = [[], 0];
  }

  function stopped(cause: Error): never {
    const progress = `Stopped at line ${batch[0]!.line}, after publishing ${count(totals.published, 'event')}.`;
    throw new Error(`${cause.message}\n${progress} Running the file ${again} sends only the rest.`, { cause });
  }

  for await (const read of readJsonLines(options.file, MAX_LINE_MIB)) {
    const entry = identify(read);
    bytes += 'message' in entry ? Buffer.byteLength(entry.message) : 0;
    if (batch.push(entry) === BATCH_LINES || bytes >= BATCH_BYTES) await send();
  }
  await send();

  const { published, alreadyPublished, unmatched } = totals;
  print(
    { ...totals, failed: failures.list, name: madeName },
    `Published ${count(published, 'event')}.`,
    unmatched && `Of those, ${unmatched} matched no endpoint.`,
    alreadyPublished &&
      `Skipped ${count(alreadyPublished, 'line')} published before.` +
        (madeName ? '' : ' To publish such lines as new events, pass a new --name.'),
    failures.list.length &&
      `${count(failures.list.length, 'line')} failed. Fix the file and run it ${again}: no event is sent twice.`,
  );
}
