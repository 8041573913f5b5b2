import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { freePort } from './ports';
import { until } from './until';

/** Options for a server that answers each address in `codes` with its code, such as 550. */
export const refusing = (codes: Map<string, number>) => ({
  onRcptTo: ({ address }, _session, done) =>
    done(
      codes.has(address)
        ? Object.assign(new Error('Not now, or not here'), { responseCode: codes.get(address) })
        : null,
    ),
});

/** A real SMTP server on loopback. Each mail is mailparser's result, plus the envelope's `recipients`. */
export async function startSmtp(options = {}) {
  const port = await freePort();
  const mails = [];
  let server;

  async function start() {
    server = new SMTPServer({
      authOptional: true,
      disabledCommands: ['STARTTLS'],
      disableReverseLookup: true,
      closeTimeout: 1,
      onData(stream, session, done) {
        const recipients = session.envelope.rcptTo.map(({ address }) => address);
        simpleParser(stream).then((mail) => {
          mails.push({ ...mail, recipients });
          done();
        }, done);
      },
      ...options,
    });
    // A sender that is killed resets its connection.
    server.on('error', () => {});
    await once(server.listen(port, '127.0.0.1'), 'listening');
  }
  const stop = () => new Promise((resolve) => server.close(resolve));
  await start();

  return {
    url: `smtp://127.0.0.1:${port}`,
    port,
    mails,
    /** Waits for at least `count` mails that pass `filter`, and returns those. */
    async waitFor(count = 1, filter = (_mail) => true) {
      await until(`${count} mails`, () => mails.filter(filter).length >= count);
      return mails.filter(filter);
    },
    stop,
    /** Listens on the same port again, and keeps the mails. */
    restart: () => stop().then(start),
  };
}
