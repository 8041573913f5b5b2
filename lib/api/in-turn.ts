import type { ServerResponse } from 'node:http';
import type { Context } from 'hono';
import { type Caller, joinLine } from '@/lib/access/turns';

/** Calls back once the answer is sent or its client has gone. An answer that is queued behind another never closes itself. */
export function whenOver(response: ServerResponse, callback: () => void) {
  const { socket } = response.req;
  if (response.closed || socket.destroyed) return callback();
  let called = false;
  function over() {
    socket.off('close', over);
    if (!called) callback();
    called = true;
  }
  response.once('close', over);
  socket.once('close', over);
}

interface Steps {
  download?: boolean;
  /** Comes before the turn, which a stalled upload would otherwise hold. */
  receive?(): Promise<unknown>;
  answer(): Promise<Response>;
}

/** Answers a portal token's call in its subscriber's turn. */
export async function answerInTurn(c: Context, caller: Caller, { download, receive, answer }: Steps) {
  const { signal } = c.req.raw;
  const { inTurn, leave } = await joinLine(caller, signal, download);
  try {
    await receive?.();
    if (!download) return await inTurn(answer);
    // A download reads the log as it is sent, so its turn lasts until the last byte.
    return await new Promise<Response>((resolve, reject) => {
      inTurn(async () => {
        const response = await answer();
        const { readable, writable } = new TransformStream();
        resolve(new Response(readable, response));
        await response.body!.pipeTo(writable, { signal });
      }).catch(reject);
    });
  } finally {
    // An answer is in memory until the client has read it. Plain `next start` does not tell when that is.
    const outgoing: ServerResponse | undefined = c.env?.outgoing;
    if (outgoing) whenOver(outgoing, leave);
    else leave();
  }
}
