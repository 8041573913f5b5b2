import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';

/** Prints the first, any that was published by hand, and then every hundredth. */
function verifying(secrets) {
  let count = 0;
  return (request, body) => {
    try {
      const payload = new Webhook(secrets[request.url]).verify(body, request.headers);
      if (++count % 100 === 1 || !payload?.timestamp) {
        console.log(
          `The healthy receiver verified the signature of ${request.headers['webhook-id']} (${count} so far).`,
        );
      }
      return [200, 'Verified'];
    } catch (error) {
      return [401, `Not verified: ${error.message}`];
    }
  };
}

function deadUntilFixed() {
  let fixed = false;
  return (request) => {
    if (request.url === '/fix') fixed = true;
    return fixed ? [200, 'This receiver works again.'] : [503, 'No healthy upstream'];
  };
}

const BEHAVIOURS = {
  healthy: { description: 'Verifies every signature', make: verifying },
  slow: { description: 'Takes seconds to answer', make: () => () => sleep(randomInt(600, 3000), [200, 'Done']) },
  flaky: {
    description: 'Fails one request in four',
    make: () => () => (randomInt(4) ? [200, 'Done'] : [500, 'Could not get a database connection']),
  },
  dead: { description: 'Down until it is fixed', make: deadUntilFixed },
};

/** Real servers on loopback, by name. `secrets` holds each endpoint's secret by its path, once they are known. */
export async function startReceivers(secrets) {
  const receivers = {};
  for (const [name, { description, make }] of Object.entries(BEHAVIOURS)) {
    const answer = make(secrets);
    const server = createServer((request, response) =>
      buffer(request).then(
        async (body) => {
          const [status, text] = await answer(request, body);
          response.writeHead(status, { 'content-type': 'text/plain' }).end(`${text}\n`);
        },
        () => response.destroy(),
      ),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    receivers[name] = { description, url: `http://127.0.0.1:${server.address().port}` };
  }
  return receivers;
}
