import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import { Webhook } from 'standardwebhooks';
import { findProgram } from '../../scripts/programs.js';
import { selfSigned } from '../support/certificate';
import { startHookwell } from '../support/hookwell';
import { freePort } from '../support/ports';
import { startReceiver } from '../support/receiver';
import { until } from '../support/until';

const stops = [];
test.afterAll(() => Promise.all(stops.map((stop) => stop())));

/** Hookwell behind a proxy that ends TLS, and the publisher's own site, which is another site. */
async function startSites() {
  const tls = selfSigned();
  const [port, publisher] = [await freePort(), await startReceiver(200, { tls })];
  const publisherUrl = `https://localhost:${publisher.port}`;
  const env = { APP_URL: `https://127.0.0.1:${port}`, PORTAL_FRAME_ANCESTORS: publisherUrl, RETRY_SCHEDULE: 'none' };
  const hookwell = await startHookwell({ env });
  const proxy = createServer(tls, (request, response) => {
    const headers = { ...request.headers, 'x-forwarded-proto': 'https' };
    const onward = forward(hookwell.url + request.url, { method: request.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(proxy.listen(port, '127.0.0.1'), 'listening');
  stops.push(hookwell.stop, publisher.stop, () => proxy.close().closeAllConnections());
  return { hookwell, publisher, publisherUrl };
}

/** Puppeteer drives the system's own Firefox, where Playwright needs a build of its own. */
async function startFirefox() {
  const downloads = mkdtempSync(join(tmpdir(), 'hookwell-downloads-'));
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findProgram('firefox'),
    acceptInsecureCerts: true,
    defaultViewport: { width: 1280, height: 900 },
    timeout: 90_000,
    extraPrefsFirefox: {
      // Firefox's calls to its maker stay on this machine.
      'network.dns.forceResolve': '127.0.0.1',
      // As users have it: a frame from another site gets cookies of its own.
      'network.cookie.cookieBehavior': 5,
      'browser.download.folderList': 2,
      'browser.download.dir': downloads,
    },
  });
  stops.push(() => browser.close().then(() => rmSync(downloads, { recursive: true })));
  return { page: await browser.newPage(), downloads };
}

test('in Firefox, in a frame on another site, a subscriber adds an endpoint, resends a failure and exports', async () => {
  const [{ hookwell, publisher, publisherUrl }, { page, downloads }] = await Promise.all([
    startSites(),
    startFirefox(),
  ]);
  const receiver = await startReceiver({ status: 503, body: 'Back soon' });
  stops.push(receiver.stop);
  const { id: app } = await hookwell.svix.application.create({ name: 'Acme' });
  const { url } = await hookwell.svix.authentication.appPortalAccess(app, {});
  const body = `<iframe src="${url}" width="1240" height="860"></iframe>`;
  publisher.respondWith({ headers: { 'content-type': 'text/html' }, body });

  await page.goto(publisherUrl);
  const frame = await until('the portal', () => page.frames().find((each) => each.url().includes(`/portal/${app}`)));
  const find = (selector) => frame.locator(selector).setTimeout(60_000);
  const click = (tag, text) => find(`::-p-xpath(//${tag}[normalize-space() = "${text}"])`).click();
  const shows = (text) => find(`::-p-text(${text})`).wait();
  await click('nav//a', 'Endpoints');
  await click('a', 'Add endpoint');
  await find('input[name=url]').fill(receiver.url);
  await click('button', 'Add endpoint');
  await click('button', 'Reveal secret');
  const secret = await find('code.select-all ::-p-text(whsec_)')
    .map((code) => code.textContent)
    .wait();

  const event = await hookwell.svix.message.create(app, { eventType: 'invoice.paid', payload: { amount: 4200 } });
  await receiver.waitFor(1);
  await click('nav//a', 'Deliveries');
  await click('td//a', 'invoice.paid');
  await shows('Back soon');
  receiver.respondWith(200);
  await click('button', 'Resend');
  await shows('answered 200');
  expect(new Webhook(secret).verify(receiver.requests[1].body, receiver.requests[1].headers)).toEqual({ amount: 4200 });

  await click('*[self::a or self::button]', 'Export CSV');
  const saved = () =>
    readdirSync(downloads)
      .map((name) => readFileSync(join(downloads, name), 'utf8'))
      .join();
  await expect.poll(saved).toMatch(new RegExp(`${event.id}.*delivered`));
});
