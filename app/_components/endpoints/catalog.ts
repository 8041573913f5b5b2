import { cache } from 'react';
import { fitsPattern } from '@/lib/engine/matches';
import { SYSTEM_SUBSCRIBER_ID } from '@/lib/ids';
import { OPERATIONAL_EVENT_TYPES } from '@/lib/operations/alerts/operational-event-types';
import { validExamplesOf } from '@/lib/operations/endpoints/examples';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { TEST_EVENT_TYPE } from '@/lib/operations/endpoints/send-test-event';
import { listCatalog, listExampleTypes } from '@/lib/operations/event-types/list-event-types';
import type { Scope } from './scope';

/** The event types that this scope's endpoints can receive. */
const catalogOf = cache(async ({ actor, subscriber }: Scope) =>
  subscriber.id === SYSTEM_SUBSCRIBER_ID ? OPERATIONAL_EVENT_TYPES : listCatalog(actor),
);

/** What the picker shows. */
export const choicesOf = async (scope: Scope) =>
  (await catalogOf(scope)).map(({ name, description, deprecated }) => ({
    name,
    description: description.split('\n')[0]!.slice(0, 200),
    deprecated,
  }));

export type Choice = Awaited<ReturnType<typeof choicesOf>>[number];

const receivedBy = async (scope: Scope, { eventTypes }: Endpoint) =>
  (await catalogOf(scope)).filter(
    ({ name }) => eventTypes.length === 0 || eventTypes.some((pattern) => fitsPattern(pattern, name)),
  );

/** An example of a payload that the endpoint would get. */
export async function exampleFor(scope: Scope, endpoint: Endpoint) {
  const names = (await receivedBy(scope, endpoint)).map(({ name }) => name);
  const types =
    scope.subscriber.id === SYSTEM_SUBSCRIBER_ID
      ? OPERATIONAL_EVENT_TYPES.filter(({ name }) => names.includes(name))
      : await listExampleTypes(scope.actor, names);
  return types[0] && (await validExamplesOf(types[0]))[0];
}

/** The harmless ping comes first: a receiver may act on an example as if it were real. */
export const testTypesOf = async (scope: Scope, endpoint: Endpoint) => [
  ...new Set([TEST_EVENT_TYPE, ...(await receivedBy(scope, endpoint)).map(({ name }) => name)]),
];
