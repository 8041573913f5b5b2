import { resolveScheme, usesUrl } from '@/lib/signing/schemes';
import { lines, quote, type SampleOptions } from './recipe';

export function installCommand(appUrl: string): string {
  return `npm install ${appUrl.replace(/\/$/, '')}/hookwell-verify.tgz`;
}

/** A receiver's route, built on hookwell-verify. It reads its secrets from the environment. */
export function packageSample(
  framework: 'express' | 'fetch',
  { scheme, custom, endpointId, url }: SampleOptions & { endpointId: string; url: string },
): string {
  const { origin, pathname } = new URL(url);
  const options = [
    'const options = {',
    `  scheme: "${scheme}",`,
    '  secret: [process.env.WEBHOOK_SECRET, process.env.OLD_WEBHOOK_SECRET],',
    scheme === 'ed25519' && `  endpointId: ${quote(endpointId)},`,
    usesUrl(resolveScheme(scheme, custom)) && `  publicUrl: ${quote(origin + pathname)},`,
    scheme === 'custom' && `  custom: ${JSON.stringify(custom, null, 2).replaceAll('\n', '\n  ')},`,
    '};',
  ];
  const handler = `${framework}Handler(options, async (webhook) => {\n  console.log(webhook.id, webhook.json());\n})`;
  // Express reads these characters in a route as a pattern.
  const route = quote(pathname.replace(/[:*?+!()[\]{}]/g, '\\$&'));
  return lines(
    `import { ${framework}Handler } from "hookwell-verify";`,
    '',
    options,
    '',
    framework === 'express'
      ? [
          '// Put this above app.use(express.json()), which would consume the raw body.',
          `app.post(${route}, ${handler});`,
        ]
      : `export const POST = ${handler};`,
  );
}
