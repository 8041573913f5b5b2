import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

export interface ServerOptions {
  url?: string;
  key?: string;
}

export type Client = Awaited<ReturnType<typeof connect>>;

const RETRY_WAITS_MS = [250, 1000, 3000];
const PASSING_STATUSES = [429, 502, 503, 504];
const TIMEOUT_MS = 120_000;

type Detail = string | { loc: string[]; msg: string }[];

/** The server's own refusal, as opposed to not reaching it. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    detail: Detail,
  ) {
    const name = ({ loc, msg }: Detail[number] & object) => (loc[1] ? `${loc.slice(1).join('.')}: ${msg}` : msg);
    super(typeof detail === 'string' ? detail : detail.map(name).join('; '));
  }
}

/** Read only when needed: the folder of a publisher's own app may hold settings that are not Hookwell's. */
const settings = async () => (await import('@/lib/config')).config();

/** Calls a running server's API. */
export async function connect(options: ServerOptions) {
  const url = (options.url ?? (process.env.APP_URL?.trim() || (await settings()).APP_URL)).trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error("Give the server's address as a URL, such as https://hooks.example.com.");
  }
  const { origin } = new URL(url);
  const key = (options.key ?? (process.env.API_KEY?.trim() || (await settings()).API_KEY))?.trim();
  if (!key) throw new Error('Set API_KEY or pass --key. An admin can make a key in the console, under API keys.');
  if (/[^ -~]/.test(key)) throw new Error('The API key holds a character that no key has. Copy it again.');

  async function send(path: string, request: RequestInit) {
    try {
      const response = await fetch(`${origin}/api/v1${path}`, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      return new Error(`Cannot reach Hookwell at ${origin} (${message || code}). Is it running? See --url.`);
    }
  }

  /** A passing fault is tried again under the same idempotency key, so nothing happens twice. */
  return async function call<Answer>(method: string, path: string, body?: string): Promise<Answer> {
    const headers = {
      authorization: `Bearer ${key}`,
      'content-type': 'application/json',
      'idempotency-key': randomUUID(),
    };
    const request = { method, headers, body, redirect: 'manual' } as const;
    let answer = await send(path, request);
    for (const wait of RETRY_WAITS_MS) {
      if (!(answer instanceof Error || PASSING_STATUSES.includes(answer.status))) break;
      await sleep(wait);
      answer = await send(path, request);
    }
    if (answer instanceof Error) throw answer;
    if (answer.status === 204) return undefined as Answer;
    const json = parseOrNothing(answer.text);
    if (json && answer.status < 300) return json;
    if (json?.detail) throw new Refusal(answer.status, json.detail);
    throw new Error(`${origin} answered ${answer.status}, and not as Hookwell does. Check --url, and any proxy.`);
  };
}

function parseOrNothing(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const subscriberPath = (subscriber: string) => `/app/${encodeURIComponent(subscriber.trim())}`;
