import { byteTerms, docLines, lines, quote, terms, type Recipe } from './recipe';

const text = (template: string) => terms(template, quote, (name) => name).join(' + ');

const hmacCheck = ({ key, algorithm, encoding, expected }: Recipe) => [
  key === 'base64' && '    const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");',
  `    const signature = crypto.createHmac("${algorithm}", ${key === 'base64' ? 'key' : 'secret'}).update(signed).digest("${encoding}");`,
  `    const expected = Buffer.from(${text(expected)});`,
  '    for (const item of received.map((text) => Buffer.from(text))) {',
  '      if (item.length === expected.length && crypto.timingSafeEqual(item, expected)) return payload;',
  '    }',
];

const ED25519_CHECK = [
  '    const x = Buffer.from(secret.replace(/^whpk_/, ""), "base64").toString("base64url");',
  '    const key = crypto.createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });',
  '    for (const item of received.filter((text) => text.startsWith("v1a,"))) {',
  '      if (crypto.verify(null, signed, key, Buffer.from(item.slice(4), "base64"))) return payload;',
  '    }',
];

export function nodeSample(recipe: Recipe): string {
  const { form, header, separator, timePrefix, needsUrl } = recipe;
  const signed = byteTerms(recipe.signed, (run) => `Buffer.from(${text(run)})`);
  const value = `header(${quote(header)})`;
  return lines(
    'import crypto from "node:crypto";',
    '',
    docLines(recipe, 'throws').map((line) => `// ${line}`),
    '// Express, with express.raw({ type: "*/*" }) on the route:',
    `//   verifyWebhook(req.body, req.headers, [process.env.WEBHOOK_SECRET]${needsUrl ? ', "https://example.com" + req.originalUrl' : ''})`,
    `export function verifyWebhook(rawBody, headers, secrets${needsUrl ? ', url' : ''}) {`,
    '  const body = Buffer.from(rawBody);',
    `  const payload = ${form ? 'new URLSearchParams(body.toString()).get("payload") ?? ""' : 'body.toString()'};`,
    '  const header = (name) => new Headers(headers).get(name) ?? "";',
    `  const received = ${separator ? `${value}.split(${quote(separator)})` : `[${value}]`};`,
    recipe.reads.map(({ variable, header }) => `  const ${variable} = header(${quote(header)});`),
    timePrefix &&
      `  const timestamp = received.find((item) => item.startsWith("${timePrefix}"))?.slice(${timePrefix.length});`,
    recipe.checksTime && [
      '  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= 300)) {',
      '    throw new Error("Webhook timestamp is missing or stale");',
      '  }',
    ],
    recipe.checksBodyHash && [
      '  if (!url.endsWith("bodySHA256=" + crypto.createHash("sha256").update(body).digest("hex"))) {',
      '    throw new Error("Webhook body does not match its hash");',
      '  }',
    ],
    '',
    `  const signed = ${signed.length > 1 ? `Buffer.concat([${signed.join(', ')}])` : signed[0]};`,
    '  for (const secret of secrets.filter(Boolean)) {',
    recipe.key === 'ed25519' ? ED25519_CHECK : hmacCheck(recipe),
    '  }',
    '  throw new Error("Invalid webhook signature");',
    '}',
  );
}
