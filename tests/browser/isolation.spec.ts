import { expect, test } from '@playwright/test';
import { PASSWORD } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { newLog } from '../support/log';
import { startReceiver } from '../support/receiver';
import { startSmtp } from '../support/smtp';
import { addressOf, builtActions, builtRoutes, form, visitor } from '../support/visitor';
import { actionCases, PUBLIC_ACTIONS, READING } from './action-cases';

test.describe.configure({ mode: 'serial', timeout: 300_000 });

const REFUSAL = /session or link has ended|not found|no subscriber has this id|does not allow this/i;
const OUTSIDERS = ['nobody', 'otherOwner', 'otherLink', 'removedMember', 'revokedLink'];
/** Only the first subscriber's payloads, URLs and responses hold this. */
const PRIVATE = 'only-for-northwind';

let hookwell, receiver, smtp, callers, ids, other;

test.beforeAll(async () => {
  test.setTimeout(300_000);
  [receiver, smtp] = await Promise.all([startReceiver({ status: 500, body: PRIVATE }), startSmtp()]);
  // Without a worker, only a request can change the database.
  const env = { WORKER: 'off', SMTP_URL: smtp.url, MAIL_FROM: 'hooks@example.com', APP_URL: 'http://hooks.test' };
  hookwell = await startHookwell({ env });
  const url = receiver.url + PRIVATE;
  const log = await newLog(hookwell, url, { retrySchedule: 'none' });
  const subscriber = log.app;
  const ordered = await log.addEndpoint({ url, ordered: true, retrySchedule: '1h' });
  const event = await log.publish({}, `{"note":"${PRIVATE}"}`);
  await hookwell.cron();
  other = (await hookwell.svix.application.create({ name: 'Neighbour' })).id;

  const admin = await visitor(hookwell).asAdmin();
  const invite = (name, role, to?) => {
    const person = form({ email: `${name}@example.com`, role });
    return to ? admin.must('portal/settings/invite', to, person) : admin.must('admin/admins/invite', person);
  };
  const join = async (...who) => visitor(hookwell).byInvitation((await invite(...who)).link, PASSWORD);
  const link = async (to, access = {}) =>
    visitor(hookwell).byPortalToken((await hookwell.svix.authentication.appPortalAccess(to, access)).token);
  const idOf = async (name) =>
    (await hookwell.sql('select id from hookwell.person where email = $1', [`${name}@example.com`]))[0].id;

  const revokedLink = await link(subscriber);
  await admin.must('admin/subscribers/endPortalLinks', subscriber);
  callers = {
    nobody: visitor(hookwell),
    admin,
    revokedLink,
    support: await join('support', 'support'),
    owner: await join('owner', 'owner', subscriber),
    member: await join('member', 'member', subscriber),
    viewer: await join('viewer', 'viewer', subscriber),
    removedMember: await join('removed', 'owner', subscriber),
    otherOwner: await join('other', 'owner', other),
    link: await link(subscriber),
    readOnlyLink: await link(subscriber, { readOnly: true }),
    otherLink: await link(other),
  };
  await admin.must('portal/settings/setRole', subscriber, await idOf('removed'), null);
  await admin.must('admin/api-keys/createKey', form({ name: 'Shop', scope: 'full' }));
  const [rejection] = await hookwell.sql(
    `insert into hookwell.inbox (subscriber_id, event_type, payload, rejection)
     select $1, 'invoice.paid', '{}', 'Refused' from generate_series(1, 2) returning id`,
    [subscriber],
  );
  ids = {
    subscriber,
    ordered,
    event,
    url,
    endpoint: log.endpoint,
    waitingEvent: await log.publish(),
    recovery: (await admin.must('recoveries/start', { subscriber, endpoint: log.endpoint }, {})).id,
    invitation: (await invite('invited', 'member', subscriber)).id,
    adminInvitation: (await invite('invited', 'support')).id,
    viewer: await idOf('viewer'),
    support: await idOf('support'),
    apiKey: (await hookwell.sql('select id from hookwell.api_key'))[0].id,
    mail: (await hookwell.sql('select id from hookwell.mail'))[0].id,
    rejection: rejection.id,
    adminPassword: hookwell.env.ADMIN_PASSWORD,
  };
});

test.afterAll(() => Promise.all([hookwell?.stop(), receiver?.stop(), smtp?.stop()]));

/** A digest of every row of every table, and how many requests have gone out. */
async function state() {
  const tables = await hookwell.sql(`
    select tablename, md5(query_to_xml(format('select t::text from hookwell.%I t order by 1', tablename), true, false, '')::text)
    from pg_tables where schemaname = 'hookwell' order by 1`);
  return { tables, requests: receiver.requests.length };
}

function addresses(prefix, values) {
  const routes = builtRoutes().filter((route) => route.startsWith(prefix));
  expect(routes.length).toBeGreaterThan(10);
  const sections = ['', '/signing', '/filters', '/settings'];
  return [...new Set(routes.flatMap((route) => sections.map((section) => addressOf(route, { ...values, section }))))];
}

async function expectShut(name, address) {
  const { status, location, text } = await callers[name].request(address);
  const turnedAway = [401, 403, 404].includes(status) || /^\/(sign-in|portal\/expired)/.test(location);
  expect.soft(turnedAway, `${name} at ${address} got ${status} ${location}`).toBe(true);
  expect.soft(text.includes(PRIVATE) || text.includes('Northwind'), `${name} reads ${address}`).toBe(false);
}

test("no portal page or export shows another subscriber's things", async () => {
  for (const address of addresses('/portal/[subscriber]', ids)) {
    expect.soft((await callers.owner.request(address)).status, address).toBe(200);
    await Promise.all(OUTSIDERS.map((name) => expectShut(name, address)));
    const underOwn = address.replace(ids.subscriber, other);
    if (/\/(ep|msg|qtask)_/.test(address)) await expectShut('otherOwner', underOwn);
  }
  const { subscriber, endpoint, event } = ids;
  for (const page of ['deliveries', 'deliveries/export', 'events', 'search']) {
    for (const query of [{ subscriber }, { endpoint }, { q: event }, { search: event }]) {
      const address = `/portal/${other}/${page}?${new URLSearchParams(query)}`;
      const { text } = await callers.otherLink.request(address);
      expect.soft(text.includes(PRIVATE) || text.includes('invoice.paid'), address).toBe(false);
    }
  }
  expect((await callers.link.request(`/portal/${subscriber}/deliveries/export`)).text).toContain(PRIVATE);
});

test('the action that refreshes a page shows it only to those who may open it', async () => {
  const headers = { 'next-action': builtActions().get('ui/refresh-page/refreshPage').id };
  const reads = async (name, address) =>
    (await callers[name].request(address, { method: 'POST', headers, body: '[]' })).text.includes('Northwind');
  for (const address of [`/portal/${ids.subscriber}/deliveries`, '/admin/deliveries']) {
    expect(await reads('admin', address), address).toBe(true);
    for (const name of OUTSIDERS) expect(await reads(name, address), `${name} at ${address}`).toBe(false);
  }
});

test('no console page or export opens to someone who is not an admin', async () => {
  for (const address of addresses('/admin', ids)) {
    await Promise.all(['nobody', 'owner', 'link'].map((name) => expectShut(name, address)));
  }
  expect((await callers.support.request('/admin/deliveries/export')).text).toContain(PRIVATE);
});

test('every server action has a case, or is public on purpose', () => {
  const known = [...actionCases(ids).map(([name]) => name), ...PUBLIC_ACTIONS];
  expect([...builtActions().keys()].sort()).toEqual(known.sort());
});

test('every server action refuses those without the right, and works for one who has it', async () => {
  for (const [action, allowed, ...args] of actionCases(ids)) {
    const calls = Object.keys(callers).flatMap((name) => (allowed.includes(name) ? [] : [[name, args]]));
    const json = JSON.stringify(args);
    if (json.includes(ids.subscriber) && /"(ep|msg|inv|usr)_/.test(json)) {
      const underOwn = JSON.parse(json.replaceAll(ids.subscriber, other));
      calls.push(['otherOwner', underOwn], ['otherLink', underOwn]);
    }

    const before = await state();
    for (const [name, sent] of calls) {
      const refused = { ok: false, error: expect.stringMatching(REFUSAL) };
      expect.soft(await callers[name].act(action, ...sent), `${action} by ${name}`).toMatchObject(refused);
    }
    expect.soft(await state(), `the refused calls of ${action}`).toEqual(before);

    expect.soft(await callers[allowed[0]].act(action, ...args), action).toMatchObject({ ok: true });
    if (!READING.test(action)) expect.soft(await state(), `the allowed call of ${action}`).not.toEqual(before);
  }
});
