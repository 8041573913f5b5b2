'use server';

import { eventHref } from '@/app/_components/deliveries/links';
import { act } from '@/app/_lib/act';
import { list, text } from '@/app/_lib/form-data';
import { reachSubscriber } from '@/lib/access/reach';
import { invalid, isHookwellError } from '@/lib/errors';
import { publishEvent } from '@/lib/operations/events/publish';

export async function publish(form: FormData) {
  const input = {
    eventType: text(form, 'eventType'),
    payload: text(form, 'payload'),
    eventId: text(form, 'eventId').trim() || undefined,
    channels: list(form, 'channels'),
    tags: list(form, 'tags'),
  };
  return act(
    async (actor) => {
      const subscriber = await reachSubscriber(actor, 'publish', text(form, 'subscriber')).catch((error) => {
        throw isHookwellError(error, 'not_found') ? invalid('subscriber', 'No subscriber has this id or uid.') : error;
      });
      const { id } = await publishEvent(actor, subscriber.id, input);
      return eventHref(subscriber.id, id);
    },
    { success: 'Event published', redirect: (eventPage) => eventPage },
  );
}
