import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { drawEvent, EVENT_TYPES, SUBSCRIBERS } from './catalog.js';

/** Each subscriber gets an invoice at once. The pace then stays near that of the history, so that both show in a chart. */
function* traffic() {
  for (const { uid } of SUBSCRIBERS) yield { uid, type: EVENT_TYPES[0], pauseMs: 500 };
  for (;;) yield { ...drawEvent(), pauseMs: randomInt(10_000, 30_000) };
}

/** Publishes through the API, as a backend would, until `signal` aborts. */
export async function keepPublishing({ url, apiKey, signal }) {
  let lastProblem;
  for (const { uid, type, pauseMs } of traffic()) {
    if (signal.aborted) return;
    const problem = await fetch(`${url}/api/v1/app/${uid}/msg`, {
      method: 'POST',
      headers: { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' },
      body: JSON.stringify({ eventType: type.name, payload: type.payload() }),
    })
      .then(async (response) => {
        const { detail } = await response.json();
        return response.ok ? undefined : JSON.stringify(detail);
      })
      .catch((error) => error.message);
    if (problem && problem !== lastProblem && !signal.aborted) console.error(`Could not publish: ${problem}`);
    lastProblem = problem ?? lastProblem;
    await sleep(pauseMs);
  }
}
