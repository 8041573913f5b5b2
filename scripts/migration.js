// Writes the first migration anew from schema.prisma and extras.sql. Once a release is out, add migrations instead.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { diffSchema } from './schema-diff.js';

const folder = 'prisma/migrations/20270104000000_first';

// The engine wants a connection even to compare with nothing.
const db = await PGlite.create();
const server = new PGLiteSocketServer({ db, port: 0, maxConnections: 10 });
await server.start();
const tables = await diffSchema(`postgresql://postgres@${server.getServerConn()}/postgres`, 'empty');
await server.stop();
await db.close();

// Ids sort by time only when compared byte by byte, which is also the quickest way to keep an index.
const collated = tables
  .replace(/^( +"(?:(?:\w+_)?id|event_type)" TEXT)/gm, '$1 COLLATE "C"')
  .replace(/^-- \w+\n/gm, '');
mkdirSync(folder, { recursive: true });
writeFileSync(`${folder}/migration.sql`, `${collated.trim()}\n\n${readFileSync('prisma/extras.sql', 'utf8')}`);
