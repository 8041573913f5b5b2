import { expect, test } from 'vitest';
import { audit } from '@/lib/audit/audit';
import { createApiKey } from '@/lib/operations/api-keys/create-api-key';
import { revokeApiKey } from '@/lib/operations/api-keys/revoke-api-key';
import { listAudit } from '@/lib/operations/audit/list-audit';
import { publishEvent } from '@/lib/operations/events/publish';
import { createSubscriber } from '@/lib/operations/subscribers/create-subscriber';
import { openInProcess } from '../support/in-process';

await openInProcess();

const admin = { kind: 'admin', role: 'admin', id: 'usr_admin', label: 'admin@example.com' };

test("a person's publish belongs to its subscriber, also one that the first release logged", async () => {
  const acme = await createSubscriber(admin, { name: 'Acme', uid: 'acme' });
  await audit(admin, 'event.published', { targetId: 'msg_old', detail: { subscriber: acme.id, eventType: 'a.b' } });
  const { id } = await publishEvent(admin, 'acme', { eventType: 'a.b', payload: '{}' });
  const { data } = await listAudit(admin, { about: 'acme', action: 'event.published' });
  expect(data.map(({ targetId, subscriberName, detail }) => [targetId, subscriberName, detail])).toEqual([
    [id, 'Acme', { eventType: 'a.b' }],
    ['msg_old', 'Acme', { eventType: 'a.b' }],
  ]);
});

test.each(['actor', 'about'])("a key's name as the filter %s finds its creation and revocation", async (filter) => {
  const { id } = await createApiKey(admin, { name: `Billing ${filter}` });
  await createApiKey(admin, { name: 'Another' });
  await revokeApiKey(admin, id);
  expect((await listAudit(admin, { [filter]: `billing ${filter}` })).data).toMatchObject([
    { action: 'apiKey.revoked', targetId: id },
    { action: 'apiKey.created', targetId: id },
  ]);
});
