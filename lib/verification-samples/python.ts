import { byteTerms, docLines, lines, quote, snakeCase, terms, type Recipe } from './recipe';

const variable = (name: string) => (name === 'id' ? 'webhook_id' : snakeCase(name));

function bytes(template: string): string {
  const parts = terms(template, quote, variable);
  return `${parts.length > 1 ? `(${parts.join(' + ')})` : parts[0]}.encode()`;
}

const ENCODE = {
  hex: 'mac.hex()',
  base64: 'base64.b64encode(mac).decode()',
  base64url: 'base64.urlsafe_b64encode(mac).decode().rstrip("=")',
};

const hmacCheck = ({ key, algorithm, encoding, expected }: Recipe) => [
  `        key = ${key === 'base64' ? 'base64.b64decode(secret.removeprefix("whsec_") + "==")' : 'secret.encode()'}`,
  `        mac = hmac.digest(key, signed, "${algorithm}")`,
  `        signature = ${ENCODE[encoding]}`,
  `        expected = ${bytes(expected)}`,
  '        if any(hmac.compare_digest(item.encode(), expected) for item in received):',
  '            return payload',
];

const ED25519_CHECK = [
  '        key = Ed25519PublicKey.from_public_bytes(base64.b64decode(secret.removeprefix("whpk_")))',
  '        for item in received:',
  '            if item.startswith("v1a,"):',
  '                with suppress(InvalidSignature, ValueError):',
  '                    key.verify(base64.b64decode(item[4:]), signed)',
  '                    return payload',
];

export function pythonSample(recipe: Recipe): string {
  const { form, header, separator, timePrefix, needsUrl } = recipe;
  const ed25519 = recipe.key === 'ed25519';
  const value = `headers.get(${quote(header)}, "")`;
  return lines(
    recipe.encoding !== 'hex' && 'import base64',
    recipe.checksBodyHash && 'import hashlib',
    !ed25519 && 'import hmac',
    recipe.checksTime && 'import time',
    ed25519 && 'from contextlib import suppress',
    form && 'from urllib.parse import parse_qs',
    ed25519 && [
      '',
      '# pip install cryptography',
      'from cryptography.exceptions import InvalidSignature',
      'from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey',
    ],
    '',
    '',
    docLines(recipe, 'raises ValueError').map((line) => `# ${line}`),
    `# Flask: verify_webhook(request.get_data(), request.headers, [os.environ["WEBHOOK_SECRET"]]${needsUrl ? ', "https://example.com" + request.full_path' : ''})`,
    `def verify_webhook(body: bytes, headers, secrets: list[str]${needsUrl ? ', url: str' : ''}) -> str:`,
    `    payload = ${form ? 'parse_qs(body.decode()).get("payload", [""])[0]' : 'body.decode()'}`,
    '    headers = {name.lower(): value for name, value in headers.items()}',
    `    received = ${separator ? `${value}.split(${quote(separator)})` : `[${value}]`}`,
    recipe.reads.map((read) => `    ${variable(read.variable)} = headers.get(${quote(read.header)}, "")`),
    timePrefix &&
      `    timestamp = next((item[${timePrefix.length}:] for item in received if item.startswith("${timePrefix}")), "")`,
    recipe.checksTime && [
      '    if not timestamp.isdecimal() or abs(int(time.time()) - int(timestamp)) > 300:',
      '        raise ValueError("Webhook timestamp is missing or stale")',
    ],
    recipe.checksBodyHash && [
      '    if not url.endswith("bodySHA256=" + hashlib.sha256(body).hexdigest()):',
      '        raise ValueError("Webhook body does not match its hash")',
    ],
    '',
    `    signed = ${byteTerms(recipe.signed, bytes).join(' + ')}`,
    '    for secret in filter(None, secrets):',
    ed25519 ? ED25519_CHECK : hmacCheck(recipe),
    '    raise ValueError("Invalid webhook signature")',
  );
}
