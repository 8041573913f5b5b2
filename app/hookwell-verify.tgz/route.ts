import { readFile } from 'node:fs/promises';

// The build packs the verifier first and stores this answer, so that it needs no file when it is served.
export const dynamic = 'force-static';

export async function GET() {
  const tarball = await readFile(/* turbopackIgnore: true */ 'dist/hookwell-verify.tgz');
  return new Response(tarball, { headers: { 'content-type': 'application/gzip', 'cache-control': 'no-cache' } });
}
