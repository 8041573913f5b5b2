import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { Webhook as SvixWebhook } from 'svix';
import { Webhook as OldSvixWebhook } from 'svix-v1';
import { expect, test } from 'vitest';
import { chooseSecret, secretsFor } from '@/lib/operations/endpoints/secret-rules';
import { diagnose } from '@/lib/signing/diagnose';
import { revealedKey } from '@/lib/signing/secrets';
import { createSigner } from '@/lib/signing/sign';
import { verify } from '@/lib/signing/verify';

const base64 = (bytes) => randomBytes(bytes).toString('base64');
const unpadded = (bytes) => base64(bytes).replaceAll('=', '');

const IMPORTED = {
  'two signs of padding short': `whsec_${unpadded(25)}`,
  'one sign short': `whsec_${unpadded(32)}`,
  'half padded': `whsec_${unpadded(25)}=`,
  'padded without need': `whsec_${base64(24)}==`,
  'stray last bits': `whsec_${'a'.repeat(42)}b=`,
  'the longest': `whsec_${base64(75)}`,
};
const FROM_ANOTHER_SCHEME = { 'short text': 'pässword', 'long text': 'a long phrase, '.repeat(9).trim() };

test.each(Object.entries({ ...IMPORTED, ...FROM_ANOTHER_SCHEME }))('a stored secret loads: %s', (_name, secret) => {
  const signer = { scheme: 'standard', endpointId: 'ep', secrets: [{ secret, expiresAt: null }] };
  const request = { id: 'msg', eventType: 'a', eventId: null, url: 'https://example.com/', now: Date.now() };
  const list = createSigner(signer)({ ...request, body: Buffer.from('{}'), form: false }).headers;
  const headers = Object.fromEntries(list.flatMap((name, at) => (at % 2 ? [] : [[name, list[at + 1]]])));

  const shown = revealedKey('standard', secret);
  // Go's and Python's decoders need exactly this spelling.
  expect(shown).toBe(`whsec_${Buffer.from(shown.slice(6), 'base64').toString('base64')}`);
  for (const Library of [Webhook, SvixWebhook, OldSvixWebhook]) {
    expect(() => new Library(shown).verify('{}', headers)).not.toThrow();
  }
  expect(verify({ body: '{}', headers }, { secret: shown }).id).toBe('msg');

  const pasted = Object.entries(headers).map((pair) => pair.join(': '));
  for (const receiverSecret of [shown, secret]) {
    const check = { ...signer, ...request, headers: pasted.join('\n'), body: '{}', receiverSecret };
    expect(diagnose(check).verdict).toBe('valid');
  }
});

test.each(Object.entries(IMPORTED))('it is stored as shown, and neither spelling rotates it: %s', (_name, secret) => {
  const shown = revealedKey('standard', secret);
  expect(chooseSecret('standard', secret.slice(6), 'secret')).toBe(shown);
  const stored = [{ secret, expiresAt: null }];
  for (const supplied of [secret, shown]) expect(secretsFor(stored, 'standard', 'standard', supplied)).toBe(stored);
});

test('a scheme whose key is the text shows the text', () => {
  for (const secret of Object.values(IMPORTED)) expect(revealedKey('stripe', secret)).toBe(secret);
});
