// Prisma's schema engine as WebAssembly, because `prisma migrate` must download a binary before it runs.
import { readdirSync, readFileSync } from 'node:fs';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import { PrismaPg } from '@prisma/adapter-pg';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';

const root = new URL('..', import.meta.url);
const wasm = readFileSync(new URL('node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm', root));
const { instance } = await WebAssembly.instantiate(wasm, { './schema_engine_bg.js': bindings });
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

// The adapter knows neither of the catalog's types `char` and `name[]`, so they pass as `text` and `text[]`.
const TEXT_TYPES = { 18: 25, 1003: 1009 };

class CatalogPool extends pg.Pool {
  async query(statement) {
    // From PostgreSQL 18 on, NOT NULL is listed among the constraints, where the engine cannot read it.
    const text = statement.text.replace(`contype NOT IN ('p',`, `contype NOT IN ('n', 'p',`);
    const result = await super.query({ ...statement, text });
    for (const field of result.fields ?? []) field.dataTypeID = TEXT_TYPES[field.dataTypeID] ?? field.dataTypeID;
    return result;
  }
}

/** The SQL that makes the database at `url` agree with prisma/schema. */
export async function diffSchema(url) {
  const folder = new URL('prisma/schema/', root);
  const files = readdirSync(folder).map((path) => ({ path, content: readFileSync(new URL(path, folder), 'utf8') }));
  const pool = new CatalogPool({ connectionString: url, max: 1 });
  try {
    const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool));
    const engine = await bindings.SchemaEngine.new(
      { datamodels: files.map(({ path, content }) => [path, content]) },
      () => {},
      adapter,
    );
    const { stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: null,
      filters: { externalTables: ['hookwell._prisma_migrations'], externalEnums: [] },
    });
    return stdout;
  } finally {
    await pool.end();
  }
}
