import { docLines, lines, quote, terms, type Recipe } from './recipe';

const literal = (text: string) => quote(text, '$');
const text = (template: string) => terms(template, literal, (name) => `$${name}`).join(' . ');

const ENCODE = {
  hex: 'bin2hex($mac)',
  base64: 'base64_encode($mac)',
  base64url: 'rtrim(strtr(base64_encode($mac), "+/", "-_"), "=")',
};

const hmacCheck = ({ key, algorithm, encoding, expected }: Recipe) => [
  key === 'base64' && '        $key = base64_decode(preg_replace("/^whsec_/", "", $secret));',
  `        $mac = hash_hmac("${algorithm}", $signed, ${key === 'base64' ? '$key' : '$secret'}, true);`,
  `        $signature = ${ENCODE[encoding]};`,
  '        foreach ($received as $item) {',
  `            if (hash_equals(${text(expected)}, $item)) {`,
];

const ED25519_CHECK = [
  '        $key = base64_decode(preg_replace("/^whpk_/", "", $secret));',
  '        foreach (preg_grep("/^v1a,/", $received) as $item) {',
  '            $signature = base64_decode(substr($item, 4));',
  '            if (strlen($signature) === 64 && sodium_crypto_sign_verify_detached($signature, $signed, $key)) {',
];

const refuseIf = (condition: string, message: string) => [
  `    if (${condition}) {`,
  `        throw new UnexpectedValueException("${message}");`,
  '    }',
];

export function phpSample(recipe: Recipe): string {
  const { form, header, separator, timePrefix, needsUrl } = recipe;
  const value = `$headers[${literal(header)}] ?? ""`;
  return lines(
    '<?php',
    '',
    docLines(recipe, 'throws').map((line) => `// ${line}`),
    `//   verifyWebhook(file_get_contents("php://input"), getallheaders(), [getenv("WEBHOOK_SECRET")]${needsUrl ? ',\n//       "https://example.com" . $_SERVER["REQUEST_URI"]' : ''});`,
    `function verifyWebhook(string $body, array $headers, array $secrets${needsUrl ? ', string $url' : ''}): string`,
    '{',
    form
      ? ['    parse_str($body, $form);', '    $payload = is_string($form["payload"] ?? null) ? $form["payload"] : "";']
      : '    $payload = $body;',
    '    $headers = array_change_key_case($headers);',
    `    $received = ${separator ? `explode(${literal(separator)}, ${value})` : `[${value}]`};`,
    recipe.reads.map(({ variable, header }) => `    $${variable} = $headers[${literal(header)}] ?? "";`),
    timePrefix &&
      `    $timestamp = substr(current(preg_grep("/^${timePrefix}/", $received)) ?: "", ${timePrefix.length});`,
    recipe.checksTime && refuseIf('abs(time() - (int) $timestamp) > 300', 'Webhook timestamp is missing or stale'),
    recipe.checksBodyHash &&
      refuseIf('!str_ends_with($url, "bodySHA256=" . hash("sha256", $body))', 'Webhook body does not match its hash'),
    '',
    `    $signed = ${text(recipe.signed)};`,
    '    foreach (array_filter($secrets) as $secret) {',
    recipe.key === 'ed25519' ? ED25519_CHECK : hmacCheck(recipe),
    '                return $payload;',
    '            }',
    '        }',
    '    }',
    '    throw new UnexpectedValueException("Invalid webhook signature");',
    '}',
  );
}
