// Usage: npm run migration -- NAME
// Adds a migration that holds what prisma/schema says beyond the migrations so far. It never changes one.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { inRoot, main } from './run.js';
import { diffSchema } from './schema-diff.js';

async function changesSince(scripts) {
  const db = await PGlite.create();
  for (const script of scripts) {
    // The embedded database has one session, so an index is as well built at once.
    await db.exec(script.replace(/ INDEX CONCURRENTLY /gi, ' INDEX '));
  }
  const server = new PGLiteSocketServer({ db, port: 0, maxConnections: 10 });
  await server.start();
  try {
    return await diffSchema(`postgresql://postgres@${server.getServerConn()}/postgres`);
  } finally {
    await server.stop();
    await db.close();
  }
}

/** Gives the new migration's file. */
export async function addMigration(name, folder = inRoot('prisma/migrations')) {
  if (!/^[a-z][a-z0-9_]*$/.test(name ?? '')) throw new Error('Usage: npm run migration -- name_in_lower_case');
  const earlier = readdirSync(folder).filter((each) => /^\d+_/.test(each));
  const changes = await changesSince(
    earlier.sort().map((each) => readFileSync(path.join(folder, each, 'migration.sql'), 'utf8')),
  );
  // Ids sort by time only when compared byte by byte, which is also the quickest way to keep an index.
  const script = changes
    .replace(/("(?:(?:\w+_)?id|event_type)" TEXT)(?!\[)/g, '$1 COLLATE "C"')
    .replace(/^-- .*\n?/gm, '');
  // It sorts after the others, whatever this machine's clock says.
  const now = Number(new Date().toISOString().replace(/\D/g, '').slice(0, 14));
  const number = Math.max(now, ...earlier.map((each) => parseInt(each) + 1));
  const file = path.join(folder, `${number}_${name}`, 'migration.sql');
  mkdirSync(path.dirname(file));
  writeFileSync(file, `${script.trim()}\n`);
  return file;
}

await main(import.meta.url, async ([name]) => {
  console.log(`Wrote ${await addMigration(name)}. Add by hand what prisma/schema cannot say, such as a function.`);
});
