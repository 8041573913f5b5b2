// A program of its own, bundled by demo.js. It points the endpoints at this run's receivers before any worker starts.

import { openAccount, replacePassword } from '@/lib/access/accounts';
import { SYSTEM } from '@/lib/access/actor';
import { hashPassword } from '@/lib/access/passwords';
import { actorOfUser } from '@/lib/access/sessions';
import { db, transaction } from '@/lib/db/client';
import { openDatabase } from '@/lib/db/open';
import { revealSecret } from '@/lib/operations/endpoints/reveal-secret';
import { upsertEndpoint } from '@/lib/operations/endpoints/upsert-endpoint';
import { upsertEventType } from '@/lib/operations/event-types/create-event-type';
import { createPortalLink } from '@/lib/operations/portal-access/create-portal-link';
import { upsertSubscriber } from '@/lib/operations/subscribers/upsert-subscriber';
import { EVENT_TYPES, SUBSCRIBERS, TROUBLED } from './catalog.js';
import { addHistory } from './history.js';

/** People are only ever invited, so no operation does this. */
async function addOwner(subscriberId, { email, password }) {
  const passwordHash = await hashPassword(password);
  return transaction(async () => {
    const user = await openAccount(email);
    if (!user.passwordHash) await replacePassword(user, passwordHash, { proved: true });
    await db().membership.createMany({ data: { userId: user.id, subscriberId, role: 'owner' }, skipDuplicates: true });
    return actorOfUser(user);
  });
}

async function seed({ receivers, member }) {
  const secrets = {};
  let owner;
  for (const { name, fields } of EVENT_TYPES) await upsertEventType(SYSTEM, { name, ...fields });
  for (const { uid, name, endpoints } of SUBSCRIBERS) {
    const { subscriber } = await upsertSubscriber(SYSTEM, uid, { name, alertEmails: [`oncall@${uid}.example.com`] });
    if (uid === TROUBLED) owner = await addOwner(subscriber.id, member);
    for (const [endpoint, eventTypes] of Object.entries(endpoints)) {
      const ref = { subscriber: uid, endpoint };
      const path = `/${uid}/${endpoint}`;
      const { url, description } = receivers[endpoint];
      await upsertEndpoint(SYSTEM, ref, { url: url + path, description, eventTypes });
      secrets[path] = (await revealSecret(SYSTEM, ref)).key;
    }
  }
  await addHistory(owner);
  return { secrets, portalLink: (await createPortalLink(SYSTEM, TROUBLED)).url };
}

try {
  const database = await openDatabase();
  console.log(JSON.stringify(await seed(JSON.parse(process.env.DEMO_SEED)).finally(database.close)));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
