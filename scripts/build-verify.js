// Packs lib/signing into dist/hookwell-verify.tgz, which Hookwell serves to receivers.
import { exec } from 'node:child_process';
import { copyFile, mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import ts from 'typescript';

const root = fileURLToPath(new URL('..', import.meta.url));
const source = join(root, 'lib/signing');
const ENTRY = 'hookwell-verify';

/** Writes the entry's declarations and all that they import. One file at a time needs no type check, so it is quick. */
async function writeDeclarations(folder) {
  const names = new Set([ENTRY]);
  for (const name of names) {
    const fileName = join(source, `${name}.ts`);
    const { outputText, diagnostics } = ts.transpileDeclaration(await readFile(fileName, 'utf8'), { fileName });
    if (diagnostics.length > 0)
      throw new Error(`${fileName}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText)}`);
    await writeFile(join(folder, `${name}.d.ts`), outputText);
    for (const { fileName: imported } of ts.preProcessFile(outputText).importedFiles) names.add(imported.slice(2));
  }
  await writeFile(join(folder, `${ENTRY}.d.mts`), `export * from './${ENTRY}.js';\n`);
}

async function writeManifest(folder) {
  const { version, license } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  const manifest = {
    name: ENTRY,
    version,
    description: 'Verifies webhooks from Hookwell, GitHub, Stripe, Shopify, Twilio, Slack, Paddle and Svix.',
    license,
    type: 'commonjs',
    main: `./${ENTRY}.js`,
    types: `./${ENTRY}.d.ts`,
    exports: { import: `./${ENTRY}.mjs`, require: `./${ENTRY}.js` },
    sideEffects: false,
    engines: { node: '>=20' },
  };
  await writeFile(join(folder, 'package.json'), JSON.stringify(manifest, null, 2));
  return manifest;
}

/** Returns the path of the tarball. */
export async function buildVerify() {
  const dist = join(root, 'dist');
  await mkdir(dist, { recursive: true });
  const folder = await mkdtemp(join(dist, 'verify-'));
  const bundle = (format, extension) =>
    build({
      absWorkingDir: root,
      entryPoints: [join(source, `${ENTRY}.ts`)],
      outfile: join(folder, `${ENTRY}.${extension}`),
      bundle: true,
      platform: 'node',
      target: 'node20',
      format,
    });
  try {
    const [{ name, version }] = await Promise.all([
      writeManifest(folder),
      bundle('esm', 'mjs'),
      bundle('cjs', 'js'),
      writeDeclarations(folder),
      copyFile(join(source, 'README.md'), join(folder, 'README.md')),
      copyFile(join(root, 'LICENSE'), join(folder, 'LICENSE')),
    ]);
    // The flags undo those that an outer `npm pack` hands down through the environment.
    await promisify(exec)('npm pack --offline --dry-run=false --pack-destination .', { cwd: folder });
    const tarball = join(dist, `${name}.tgz`);
    await rename(join(folder, `${name}-${version}.tgz`), tarball);
    return tarball;
  } finally {
    await rm(folder, { recursive: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await buildVerify());
