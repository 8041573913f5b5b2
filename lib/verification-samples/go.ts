import { docLines, lines, quote, terms, type Recipe } from './recipe';

const variable = (name: string) => ({ body: 'string(body)', url: 'requestURL', eventId: 'eventID' })[name] ?? name;
const text = (template: string) => terms(template, quote, variable).join(' + ');

const ENCODE = {
  hex: 'hex.EncodeToString',
  base64: 'base64.StdEncoding.EncodeToString',
  base64url: 'base64.RawURLEncoding.EncodeToString',
};

const decodeKey = (prefix: string, isBad: string) => [
  `\t\tkey, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(secret, "${prefix}"), "="))`,
  `\t\tif err != nil || ${isBad} {`,
  '\t\t\tcontinue',
  '\t\t}',
];

const hmacCheck = ({ key, algorithm, encoding, expected }: Recipe) => [
  key === 'base64' ? decodeKey('whsec_', 'len(key) == 0') : ['\t\tif secret == "" {', '\t\t\tcontinue', '\t\t}'],
  `\t\tmac := hmac.New(${algorithm === 'sha384' ? 'sha512.New384' : `${algorithm}.New`}, ${key === 'base64' ? 'key' : '[]byte(secret)'})`,
  '\t\tmac.Write(signed)',
  `\t\tsignature := ${ENCODE[encoding]}(mac.Sum(nil))`,
  `\t\texpected := []byte(${text(expected)})`,
  '\t\tfor _, item := range received {',
  '\t\t\tif hmac.Equal([]byte(item), expected) {',
];

const ED25519_CHECK = [
  decodeKey('whpk_', 'len(key) != ed25519.PublicKeySize'),
  '\t\tfor _, item := range received {',
  '\t\t\tsignature, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(item, "v1a,"))',
  '\t\t\tif err == nil && ed25519.Verify(key, signed, signature) {',
];

const refuseIf = (condition: string, message: string) => [
  `\tif ${condition} {`,
  `\t\treturn "", errors.New("${message}")`,
  '\t}',
];

/** Go refuses to compile a file with an unused import. */
function imports({ key, algorithm, encoding, form, separator, checksTime, checksBodyHash }: Recipe): string[] {
  const packages = [
    ...(key === 'ed25519' ? ['crypto/ed25519'] : ['crypto/hmac', `crypto/${algorithm.replace('384', '512')}`]),
    encoding === 'hex' ? 'encoding/hex' : 'encoding/base64',
    'errors',
    'net/http',
    ...(form ? ['net/url'] : []),
    ...(separator ? ['strings'] : []),
    ...(checksTime ? ['strconv', 'time'] : []),
    ...(checksBodyHash ? ['crypto/sha256', 'encoding/hex', 'strings'] : []),
  ];
  return packages.sort().map((name) => `\t"${name}"`);
}

export function goSample(recipe: Recipe): string {
  const { form, header, separator, timePrefix, needsUrl } = recipe;
  const value = `headers.Get(${quote(header)})`;
  return lines(
    'package webhooks',
    '',
    ['import (', imports(recipe), ')'],
    '',
    docLines(recipe, 'an error').map((line) => `// ${line}`),
    '//',
    '//\tbody, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 4<<20))',
    `//\tpayload, err := VerifyWebhook(body, r.Header, []string{os.Getenv("WEBHOOK_SECRET")}${needsUrl ? ', "https://example.com"+r.RequestURI' : ''})`,
    `func VerifyWebhook(body []byte, headers http.Header, secrets []string${needsUrl ? ', requestURL string' : ''}) (string, error) {`,
    form
      ? [
          '\tform, err := url.ParseQuery(string(body))',
          refuseIf('err != nil', 'webhook body is not a form'),
          '\tpayload := form.Get("payload")',
        ]
      : '\tpayload := string(body)',
    `\treceived := ${separator ? `strings.Split(${value}, ${quote(separator)})` : `[]string{${value}}`}`,
    recipe.reads.map((read) => `\t${variable(read.variable)} := headers.Get(${quote(read.header)})`),
    timePrefix && `\ttimestamp := strings.TrimPrefix(received[0], "${timePrefix}")`,
    recipe.checksTime && [
      '\tsentAt, err := strconv.ParseInt(timestamp, 10, 64)',
      refuseIf(
        'now := time.Now().Unix(); err != nil || sentAt < now-300 || sentAt > now+300',
        'webhook timestamp is missing or stale',
      ),
    ],
    recipe.checksBodyHash && [
      '\tbodyHash := sha256.Sum256(body)',
      refuseIf(
        '!strings.HasSuffix(requestURL, "bodySHA256="+hex.EncodeToString(bodyHash[:]))',
        'webhook body does not match its hash',
      ),
    ],
    '',
    `\tsigned := ${recipe.signed === '{body}' ? 'body' : `[]byte(${text(recipe.signed)})`}`,
    '\tfor _, secret := range secrets {',
    recipe.key === 'ed25519' ? ED25519_CHECK : hmacCheck(recipe),
    '\t\t\t\treturn payload, nil',
    '\t\t\t}',
    '\t\t}',
    '\t}',
    '\treturn "", errors.New("invalid webhook signature")',
    '}',
  );
}
