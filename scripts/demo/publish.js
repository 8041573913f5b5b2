import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { EVENT_TYPES, SUBSCRIBERS } from './catalog.js';

/** Publishes a few events a second through the API, as a backend would, until `signal` aborts. */
export async function keepPublishing({ url, apiKey, signal }) {
  let lastProblem;
  for (let turn = 0; !signal.aborted; turn++) {
    const { uid } = SUBSCRIBERS[turn % SUBSCRIBERS.length];
    const { name, payload } = EVENT_TYPES[Math.floor(turn / SUBSCRIBERS.length) % EVENT_TYPES.length];
    const problem = await fetch(`${url}/api/v1/app/${uid}/msg`, {
      method: 'POST',
      headers: { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' },
      body: JSON.stringify({ eventType: name, payload: payload() }),
    })
      .then(async (response) => {
        const { detail } = await response.json();
        return response.ok ? undefined : JSON.stringify(detail);
      })
      .catch((error) => error.message);
    if (problem && problem !== lastProblem && !signal.aborted) console.error(`Could not publish: ${problem}`);
    lastProblem = problem ?? lastProblem;
    await sleep(randomInt(100, 500));
  }
}
