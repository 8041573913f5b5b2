import { finished, type Readable } from 'node:stream';
import { HookwellError } from '@/lib/errors';

export const brokenOff = () => new HookwellError('bad_request', 'The body did not arrive whole.');

export type Upload = ReturnType<typeof uploadOf>;

/** A body that is read in stretches, and left waiting in the network between them. */
export function uploadOf(body: Readable, limit: number, tooLarge: () => Error) {
  const chunks: Buffer[] = [];
  let failure: Error | undefined;
  let onChange = () => {};

  const upload = {
    size: 0,
    whole: false,
    /** Reads until the body is whole, more than `bytes` have come in all, or `ms` have passed. */
    read: ({ bytes = Infinity, ms }: { bytes?: number; ms?: number }) =>
      new Promise<void>((resolve, reject) => {
        function stop() {
          clearTimeout(timer);
          onChange = () => {};
          body.pause();
          if (failure) reject(failure);
          else resolve();
        }
        const timer = ms === undefined ? undefined : setTimeout(stop, ms);
        onChange = () => void ((failure || upload.whole || upload.size > bytes) && stop());
        body.resume();
        onChange();
      }),
    take: () => Buffer.concat(chunks.splice(0)),
    /** Keeps nothing more, however much still comes. */
    abandon() {
      failure ??= brokenOff();
      chunks.length = 0;
    },
  };

  body.pause().on('data', (chunk: Buffer) => {
    upload.size += chunk.length;
    if (upload.size > limit) failure ??= tooLarge();
    if (!failure) chunks.push(chunk);
    onChange();
  });
  finished(body, (error) => {
    if (error) failure ??= brokenOff();
    else upload.whole = true;
    onChange();
  });
  return upload;
}
