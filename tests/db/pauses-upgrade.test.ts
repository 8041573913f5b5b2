import { expect, test } from 'vitest';
import { migrate, readMigrations } from '@/lib/db/migrate';
import { createDatabase, query } from '../support/postgres';

test('an upgrade learns from the audit log which pauses are the publisher’s, and sets no deadline', async () => {
  const url = await createDatabase();
  await migrate(url, readMigrations().slice(0, 1));
  await query(
    url,
    `insert into hookwell.subscriber (id, name) values ('app_1', 'Shop');
    insert into hookwell.endpoint (id, subscriber_id, url, signature_scheme, sealed_credentials, paused)
    select id, 'app_1', 'https://example.com', 'standard', '', true from unnest('{ep_1,ep_2,ep_3}'::text[]) id;
    insert into hookwell.audit_entry (id, actor_kind, target_id, actor_id, actor_label, action)
    select *, '', '', 'endpoint.paused' from (values
      ('aud_1', 'member', 'ep_1'), ('aud_2', 'admin', 'ep_1'), ('aud_3', 'apiKey', 'ep_2'), ('aud_4', 'portal', 'ep_2')) v`,
  );
  await migrate(url);
  expect(await query(url, 'select publisher_paused, backlog_deadline from hookwell.endpoint order by id')).toEqual(
    [true, false, false].map((publisher_paused) => ({ publisher_paused, backlog_deadline: null })),
  );
});
