import { exec } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { inRoot } from '../../scripts/run.js';
import { submitSignIn } from '../support/browser';
import { freePort } from '../support/ports';
import { startProgram } from '../support/program';

const shell = async (command) => (await promisify(exec)(command, { env: { PATH: process.env.PATH } })).stdout;

test('the demo shows an alert, all that it prints works, and it runs twice', async ({ page }) => {
  test.slow();
  const cwd = await mkdtemp(path.join(tmpdir(), 'hookwell-demo-'));
  const PORT = String(await freePort());
  const url = `http://127.0.0.1:${PORT}`;
  // Either would stop the start if the demo read it.
  await writeFile(path.join(cwd, '.env'), 'SMTP_URL=not a URL');
  const env = { PATH: process.env.PATH, PORT, DATABASE_URL: 'not a URL' };
  const start = () => startProgram(process.execPath, [inRoot('scripts/demo.js'), 'data'], /Ctrl-C/, { cwd, env });
  let demo = await start();
  const alerts = page.getByRole('link', { name: /^Webhooks for Example Market/ });
  const printed = (pattern) => pattern.exec(demo.output()).slice(1);

  async function publishAsPrinted() {
    const { id } = JSON.parse(await shell(printed(/(curl .*\/msg .*)/)[0]));
    await expect.poll(demo.output).toContain(`verified the signature of ${id}`);
  }

  async function signInAsPrinted(who, to) {
    await page.context().clearCookies();
    await page.goto(url + to);
    const [email, password] = printed(new RegExp(`${who} +(\\S+@\\S+) +(\\S+)`));
    await submitSignIn(page, email, password);
  }

  try {
    await publishAsPrinted();
    await page.goto(printed(/Portal link +(\S+)/)[0]);
    await expect(page.getByText('Example Market').first()).toBeVisible();
    await signInAsPrinted('Member', '/portal');
    await page.waitForURL(/\/portal\/app_/);
    await page.getByRole('link', { name: 'Recoveries' }).click();
    await expect(page.getByRole('main')).toContainText('Finished');
    await signInAsPrinted('Admin', '/admin/outbox');
    // The outage in the history brought three.
    await expect(alerts).toHaveCount(4, { timeout: 120_000 });
    await expect(alerts.first()).toHaveText(/ failed$/);
    const [fix] = printed(/(curl .*\/fix)/);
    expect(await shell(fix)).toContain('works again');

    expect(await demo.kill('SIGINT')).toBe(0);
    expect(demo.output()).not.toMatch(/Could not|"level":"error"/);
    demo = await start();
    await publishAsPrinted();
    await page.reload();
    await expect(alerts).toHaveCount(4);
  } finally {
    await demo.kill();
    await rm(cwd, { recursive: true, force: true });
  }
});
