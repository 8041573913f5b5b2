import { randomBytes } from 'node:crypto';

export type IdPrefix =
  'app' | 'ep' | 'msg' | 'atmpt' | 'qtask' | 'usr' | 'key' | 'tok' | 'inv' | 'mail' | 'aud' | 'req';

/** The hidden subscriber whose endpoints receive operational webhooks. */
export const SYSTEM_SUBSCRIBER_ID = 'app_000000000000000000000000000';

// In ASCII order, so that ids sort by time. After the prefix: 8 of time, 3 of counter, 16 random.
const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const LAST_TIME = 62 ** 8 - 1;

function encode(number: number, length: number) {
  let text = '';
  for (let rest = number; text.length < length; rest = Math.floor(rest / 62)) text = DIGITS[rest % 62] + text;
  return text;
}

const stock = { digits: '', used: 0 };

/** Drawn in bulk, since each publish needs three ids. */
function random() {
  if (stock.used + 16 > stock.digits.length) {
    Object.assign(stock, { digits: randomBytes(3072).toString('base64').replace(/[+/]/g, ''), used: 0 });
  }
  return stock.digits.slice(stock.used, (stock.used += 16));
}

let stamp = { at: 0, text: '', count: 0 };

/** The counter keeps the order of ids that one process makes in one millisecond. */
export function newId(prefix: IdPrefix) {
  const at = Date.now();
  if (at !== stamp.at) stamp = { at, text: encode(at, 8), count: 0 };
  return `${prefix}_${stamp.text}${encode(stamp.count++, 3)}${random()}`;
}

export function timeOfId(id: string) {
  const start = id.indexOf('_') + 1;
  let time = 0;
  for (let at = start; at < start + 8; at++) time = time * 62 + DIGITS.indexOf(id.charAt(at));
  return new Date(time);
}

/** Sorts before every id made at `time` or later, and after every earlier one. */
export function idFloor(prefix: IdPrefix, time: Date | number) {
  return `${prefix}_${encode(Math.min(Math.max(Number(time), 0), LAST_TIME), 8)}`;
}

export const isId = (prefix: IdPrefix, text: string) => text.startsWith(`${prefix}_`);

/** A Prisma filter for a reference that is either an id or a uid. A NUL, which PostgreSQL refuses, matches nothing. */
export function byIdOrUid(prefix: IdPrefix, reference: string) {
  const text = reference.trim().replaceAll('\0', '?');
  return isId(prefix, text) ? { id: text } : { uid: text };
}
