import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { folder, forTest } from '../cli/command';
import { authority } from '../outbound/fixtures';
import { startHookwell } from '../support/hookwell';
import { query, startPostgres, unprivileged } from '../support/postgres';
import { scene } from '../support/scene';
import { readGuide, terminal } from './guide';

const { take } = readGuide('docs/deployment.md');
const [backUp, restore] = [take('PostgreSQL'), take('PostgreSQL')];
const grants = readGuide('docs/delivery.md').take('Publishing inside your transaction', 'sql');

/** A server of its own, with a certificate for `localhost`. Gives the URL of an empty database. */
async function tlsDatabase({ issue }) {
  const files = mkdtempSync('/tmp/hookwell-tls-');
  onTestFinished(() => rmSync(files, { recursive: true }));
  const settings = Object.entries(issue('DNS:localhost')).map(([name, content]) => {
    writeFileSync(`${files}/${name}`, content, { mode: 0o600 });
    if (unprivileged.uid) for (const path of [files, `${files}/${name}`]) chownSync(path, unprivileged.uid, -1);
    return `ssl_${name}_file=${files}/${name}`;
  });
  const postgres = await forTest(startPostgres(['ssl=on', ...settings]));
  const plain = await postgres.createDatabase();
  return { plain, url: `${plain.replace('127.0.0.1', 'localhost')}?sslmode=verify-full` };
}

test.each(['the system trusts', 'the URL names'])(
  'a backup over TLS, from an authority that %s, restores on a server without the granted role',
  async (who) => {
    const ca = authority();
    const [from, to] = await Promise.all([tlsDatabase(ca), tlsDatabase(ca)]);
    const named = who === 'the URL names';
    const trust = named ? {} : { NODE_EXTRA_CA_CERTS: ca.caFile, SSL_CERT_FILE: ca.caFile };
    const envOf = ({ url }) => ({ ...trust, DATABASE_URL: named ? `${url}&sslrootcert=${ca.caFile}` : url });

    const hookwell = await forTest(startHookwell({ databaseUrl: from.url, env: { ...envOf(from), WORKER: 'off' } }));
    const { publish, receiver } = await scene(hookwell);
    await publish({ n: 1 });
    await query(from.plain, `create role shop; ${grants}`);

    const cwd = folder();
    await terminal(cwd, { HOME: cwd, ...envOf(from) }).run(backUp);
    await terminal(cwd, { HOME: cwd, ...envOf(to) }).run(restore);

    const mayPublish = `select has_function_privilege('public', 'hookwell.publish(text, text, text)', 'execute') as may`;
    expect(await query(to.plain, mayPublish)).toEqual([{ may: false }]);
    await hookwell.restart({ ...envOf(to), WORKER: 'on' });
    expect(String((await receiver.waitFor(1))[0].body)).toBe('{"n":1}');
  },
);
