// Makes up a month of the demo's traffic. It stores nothing: history.js does.

import { randomInt } from 'node:crypto';
import { config } from '@/lib/config';
import { fitsPattern } from '@/lib/engine/matches';
import { retryWait } from '@/lib/engine/retry';
import { DAY, HOUR, MINUTE } from '@/lib/operations/retention/periods';
import { causeOfStatus } from '@/lib/outbound/causes';
import { drawEvent } from './catalog.js';

const PEAK_EVENTS_A_MINUTE = 0.6;

/** Days peak at the present hour, so that the shortest charts are full too. Weekends are quiet, and business grows. */
function busyness(at, now) {
  const daily = 0.58 + 0.42 * Math.cos((2 * Math.PI * (now - at)) / DAY);
  const weekly = now - at > DAY && [0, 6].includes(new Date(at).getUTCDay()) ? 0.6 : 1;
  return daily * weekly * (1 - (now - at) / (60 * DAY));
}

/** What each receiver of receivers.js answered: its status, its text and the milliseconds that it took. */
const ANSWERS = {
  healthy: () => [200, 'Verified', randomInt(25, 70) + (randomInt(15) ? 0 : randomInt(200))],
  slow: () => [200, 'Done', randomInt(600, 3000)],
  // Its last retry always passed, so that the outage is the month's only incident.
  flaky: ({ isLast }) =>
    isLast || randomInt(4)
      ? [200, 'Done', randomInt(80, 260)]
      : [500, 'Could not get a database connection', randomInt(200, 900)],
  dead: ({ inOutage }) =>
    inOutage ? [503, 'No healthy upstream', randomInt(8, 25)] : [200, 'This receiver works again.', randomInt(40, 140)],
};

function attemptAt(at, endpoint, outage, isLast) {
  const [status, response, ms] = ANSWERS[endpoint.uid]({ isLast, inOutage: at >= outage.from && at < outage.to });
  return { at, status, response: `${response}\n`, ms, cause: causeOfStatus(status) };
}

/** The attempts of one delivery, until one succeeds or the schedule ends. */
function attemptsFrom(at, endpoint, outage) {
  const schedule = config().RETRY_SCHEDULE;
  const attempts = [];
  for (let step = 0; ; step++) {
    const attempt = attemptAt(at, endpoint, outage, step === schedule.length);
    attempts.push(attempt);
    const wait = attempt.cause && retryWait(schedule, step, null);
    if (wait === null) return attempts;
    at += attempt.ms + wait;
  }
}

const takes = ({ eventTypes }, name) => !eventTypes.length || eventTypes.some((each) => fitsPattern(each, name));

/** Events with their deliveries and attempts. In the outage some run out of retries, and a recovery then sends those. */
export function imagineMonth(endpoints, now) {
  const start = now - 30 * DAY;
  const outage = { from: now - 4 * DAY - 6 * HOUR, to: now - 4 * DAY + 5 * HOUR };
  const events = [];
  // The last half minute is left out, so that no retry lies in the future.
  for (let minute = start; minute < now - 1.5 * MINUTE; minute += MINUTE) {
    for (let chance = 0; chance < 4; chance++) {
      if (Math.random() * 4 > PEAK_EVENTS_A_MINUTE * busyness(minute, now)) continue;
      const at = minute + chance * 15_000 + randomInt(15_000);
      const { uid, type } = drawEvent();
      const deliveries = endpoints
        .filter((endpoint) => endpoint.subscriber.uid === uid && takes(endpoint, type.name))
        .map((endpoint) => ({ endpoint, attempts: attemptsFrom(at + randomInt(3, 20), endpoint, outage) }));
      events.push({ at, type: type.name, payload: JSON.stringify(type.payload(at)), deliveries });
    }
  }

  const recovery = { at: outage.to + 2 * HOUR, since: outage.from - HOUR };
  const exhausted = events.flatMap(({ deliveries }) => deliveries).filter(({ attempts }) => attempts.at(-1).cause);
  for (const [index, delivery] of exhausted.entries()) {
    delivery.exhaustedBy = delivery.attempts.at(-1);
    delivery.attempts.push(attemptAt(recovery.at + 200 + index * 50, delivery.endpoint, outage));
  }
  return { start, events, recovery };
}
