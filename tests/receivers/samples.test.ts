import { execFile, spawnSync } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { resolveScheme, signsTimestamp, usesUrl } from '@/lib/signing/schemes';
import { generateSecret, revealedKey } from '@/lib/signing/secrets';
import { schemeChangeAdvice } from '@/lib/verification-samples/receiver-steps';
import { verificationSamples } from '@/lib/verification-samples/samples';
import { startDeliveries, tampered } from './deliveries';
import { AWKWARD, PAYLOAD, SCHEME_CASES, signed } from '../signing/fixtures';

const VARIANTS = [
  ...[...SCHEME_CASES, { scheme: 'custom', custom: AWKWARD }].flatMap((choices) => [
    choices,
    { ...choices, form: true },
  ]),
  { scheme: 'github', secret: 'Schlüssel aus Text' },
  { scheme: 'standard', secret: Buffer.alloc(25, 'key').toString('base64').replaceAll('=', '') },
];

// Each driver runs every call in calls.json through sample number `sample`. It prints a line for each: the payload, or
// "refused" for the sample's own error. Any other error ends the run.
const RUNTIMES = {
  node: {
    commands: [process.execPath],
    probe: ['-v'],
    file: (index) => `s${index}.mjs`,
    driver: () => [
      'main.mjs',
      `import fs from "node:fs";
for (const call of JSON.parse(fs.readFileSync("calls.json"))) {
  const { verifyWebhook } = await import("./s" + call.sample + ".mjs");
  try { console.log(verifyWebhook(Buffer.from(call.body), call.headers, call.secrets, ...call.url)); }
  catch (error) { if (error.name !== "Error") throw error; console.log("refused"); }
}`,
    ],
  },
  python: {
    // Debian's python3-cryptography belongs to the system's Python, which another may hide on the PATH.
    commands: ['/usr/bin/python3', 'python3'],
    probe: ['-c', 'import cryptography'],
    file: (index) => `s${index}.py`,
    driver: () => [
      'main.py',
      `import importlib, json, sys
sys.stdout.reconfigure(encoding="utf-8")
for call in json.load(open("calls.json", "rb")):
    sample = importlib.import_module("s%d" % call["sample"])
    try: print(sample.verify_webhook(call["body"].encode(), call["headers"], call["secrets"], *call["url"]))
    except ValueError: print("refused")`,
    ],
  },
  php: {
    commands: ['php'],
    probe: ['-v'],
    file: (index) => `s${index}.php`,
    driver: () => [
      'main.php',
      `<?php
set_error_handler(fn ($level, $message) => throw new ErrorException($message));
foreach (json_decode(file_get_contents("calls.json"), true) as $call) {
  $space = "s" . $call["sample"];
  $verify = $space . '\\verifyWebhook';
  if (!function_exists($verify)) eval("namespace $space; use UnexpectedValueException;" . substr(file_get_contents("$space.php"), 5));
  try { echo $verify($call["body"], $call["headers"], $call["secrets"], ...$call["url"]), "\\n"; }
  catch (UnexpectedValueException) { echo "refused\\n"; }
}`,
    ],
  },
  ruby: {
    commands: ['ruby'],
    probe: ['-v'],
    file: (index) => `s${index}.rb`,
    driver: () => [
      'main.rb',
      `require "json"
JSON.parse(File.read("calls.json", encoding: "UTF-8")).each do |call|
  load "./s#{call["sample"]}.rb"
  puts verify_webhook(call["body"].b, call["headers"], call["secrets"], *call["url"])
rescue ArgumentError => error
  raise unless error.message.match?(/webhook/i)
  puts "refused"
end`,
    ],
  },
  go: {
    commands: ['go'],
    probe: ['version'],
    args: ['run'],
    file: (index) => `s${index}/sample.go`,
    driver: () => [
      'main.go',
      `package main
import ("encoding/json"; "fmt"; "net/http"; "os"; ${VARIANTS.map((_, index) => `s${index} "samples/s${index}"`).join('; ')})
func main() {
  var calls []struct { Sample int; Body string; Headers map[string]string; Secrets, Url []string }
  text, _ := os.ReadFile("calls.json")
  json.Unmarshal(text, &calls)
  for _, call := range calls {
    headers := http.Header{}
    for name, value := range call.Headers { headers.Set(name, value) }
    var payload string
    var err error
    switch call.Sample {
    ${VARIANTS.map((variant, index) => `case ${index}: payload, err = s${index}.VerifyWebhook([]byte(call.Body), headers, call.Secrets${needsUrl(variant) ? ', call.Url[0]' : ''})`).join('\n')}
    }
    if err != nil { payload = "refused" }
    fmt.Println(payload)
  }
}`,
    ],
  },
};

const needsUrl = ({ scheme, custom }) => usesUrl(resolveScheme(scheme, custom));

async function callsFor(deliveries, variant, sample) {
  const { scheme, custom, form } = variant;
  const definition = resolveScheme(scheme, custom);
  const endpoint = await deliveries.addEndpoint(variant);
  const delivery = await endpoint.deliver();
  const next = await endpoint.rotate(3600);
  const during = await endpoint.deliver();
  const wrong = revealedKey(scheme, generateSecret(scheme));
  const direct = { scheme, custom, form, body: delivery.body, now: Date.now() };
  const stale = signed({ ...direct, now: Date.now() - 301_000 });
  const garbled = {
    ...delivery,
    headers: { ...delivery.headers, [definition.header.toLowerCase()]: 'v1a,! v1a,AA t=,v1=' },
  };
  const rows = [
    ['genuine', true, delivery, [endpoint.key]],
    ['both secrets during a rotation', true, during, [next, '', endpoint.key]],
    ['the old secret during a rotation', true, during, [endpoint.key]],
    ['changed body', false, tampered(delivery), [endpoint.key]],
    ['wrong secret', false, delivery, [wrong]],
    ['no headers', false, { ...delivery, headers: {} }, [endpoint.key]],
    ['garbled signature', false, garbled, [endpoint.key]],
    ['stale', !signsTimestamp(definition), stale.request, [stale.options.secret]],
    ...(scheme === 'ed25519' ? [] : [['unset secret', false, signed({ ...direct, secret: '' }).request, ['']]]),
  ];
  return rows.map(([name, accepted, { body, headers, url }, secrets]) => ({
    label: `${sample} ${scheme}${form ? ' form' : ''}, ${name}`,
    expected: accepted ? PAYLOAD : 'refused',
    sample,
    body: `${body}`,
    headers,
    secrets,
    url: needsUrl(variant) ? [url] : [],
  }));
}

let folder;
let calls;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'hookwell-samples-'));
  const deliveries = await startDeliveries();
  try {
    calls = (await Promise.all(VARIANTS.map((variant, index) => callsFor(deliveries, variant, index)))).flat();
  } finally {
    await deliveries.stop();
  }
  await writeFile(join(folder, 'calls.json'), JSON.stringify(calls));
  await writeFile(join(folder, 'go.mod'), 'module samples\ngo 1.19\n');
}, 120_000);
afterAll(() => rm(folder, { recursive: true }));

test.for(Object.keys(RUNTIMES))(
  'the %s samples accept genuine deliveries only',
  { timeout: 240_000 },
  async (language, { skip }) => {
    const { commands, probe, args = [], file, driver } = RUNTIMES[language];
    const command = commands.find((candidate) => spawnSync(candidate, probe).status === 0);
    if (!command) skip(`Skipped, because this failed: ${commands.at(-1)} ${probe.join(' ')}`);

    for (const [index, variant] of VARIANTS.entries()) {
      const path = join(folder, file(index));
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, verificationSamples(variant).find((sample) => sample.language === language).code);
    }
    const [main, code] = driver();
    await writeFile(join(folder, main), code);
    // -trimpath lets Go reuse its build cache, although the folder is new each time.
    const env = {
      GOCACHE: join(tmpdir(), 'hookwell-go-cache'),
      ...process.env,
      GOFLAGS: '-trimpath',
      CGO_ENABLED: '0',
    };
    const { stdout } = await promisify(execFile)(command, [...args, main], { cwd: folder, env });

    const results = stdout.split('\n');
    expect(calls.map(({ label }, index) => `${label}: ${results[index]}`)).toEqual(
      calls.map(({ label, expected }) => `${label}: ${expected}`),
    );
  },
);

test('the advice names what the receiver must verify', () => {
  expect(schemeChangeAdvice('slack')).toContain('X-Slack-Signature: the hex HMAC-SHA256 of v0:{timestamp}:{body}');
  expect(schemeChangeAdvice('custom', AWKWARD)).toContain(AWKWARD.header);
  expect(schemeChangeAdvice('ed25519')).toContain('public key');
});
