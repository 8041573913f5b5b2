import { createHmac, createPublicKey, verify as verifyEd25519 } from 'node:crypto';
import * as github from '@octokit/webhooks-methods';
import { Paddle } from '@paddle/paddle-node-sdk';
import '@shopify/shopify-api/adapters/web-api';
import { ApiVersion, LogSeverity, shopifyApi } from '@shopify/shopify-api';
import { isValidSlackRequest } from '@slack/bolt';
import { Webhook, WebhookAsymmetric, WebhookAsymmetricSigner } from 'standardwebhooks';
import Stripe from 'stripe';
import { Webhook as Svix } from 'svix';
import { Webhook as SvixV1 } from 'svix-v1';
import twilio from 'twilio';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { verify } from '@/lib/signing/hookwell-verify';
import { generateSecret, revealedKey } from '@/lib/signing/secrets';
import { startDeliveries, tampered } from './deliveries';
import { PAYLOAD, SCHEME_CASES } from '../signing/fixtures';

const hexHmac = (key, text) => createHmac('sha256', key).update(text).digest('hex');
const RAW = { jsonParse: false };

// Each refuses by throwing or by returning false. None is given anything from lib/signing.
const VERIFIERS = {
  standard({ body, headers }, key) {
    new Webhook(key).verify(body, headers, RAW);
    if (!headers['content-type'].includes('json')) return;
    new Svix(key).verify(body, headers);
    new SvixV1(key).verify(body, headers);
  },
  ed25519({ body, headers }, key, endpointId) {
    new WebhookAsymmetric(endpointId, [key]).verify(body, headers, RAW);
    const x = Buffer.from(key.slice(5), 'base64').toString('base64url');
    const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    const content = Buffer.from(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`);
    const signatures = [...headers['webhook-signature'].matchAll(/v1a,(\S+)/g)];
    return signatures.some(([, text]) => verifyEd25519(null, content, publicKey, Buffer.from(text, 'base64')));
  },
  simple: ({ body, headers }, key) => headers['x-signature'] === `sha256=${hexHmac(key, body)}`,
  github: ({ body, headers }, key) => github.verify(key, `${body}`, headers['x-hub-signature-256']),
  stripe: ({ body, headers }, key) =>
    Stripe.webhooks.signature.verifyHeader(body, headers['stripe-signature'], key, 300),
  async shopify({ body, headers, url }, key) {
    const { webhooks } = shopifyApi({
      apiKey: 'unused',
      apiSecretKey: key,
      hostName: 'example.com',
      apiVersion: ApiVersion.Unstable,
      isEmbeddedApp: false,
      logger: { level: LogSeverity.Error },
    });
    return (await webhooks.validate({ rawBody: `${body}`, rawRequest: new Request(url, { method: 'POST', headers }) }))
      .valid;
  },
  twilio: ({ body, headers, url }, key) =>
    headers['content-type'].includes('json')
      ? twilio.validateRequestWithBody(key, headers['x-twilio-signature'], url, `${body}`)
      : twilio.validateRequest(
          key,
          headers['x-twilio-signature'],
          url,
          Object.fromEntries(new URLSearchParams(`${body}`)),
        ),
  slack: ({ body, headers }, key) => isValidSlackRequest({ signingSecret: key, body: `${body}`, headers }),
  paddle: ({ body, headers }, key) =>
    new Paddle('unused').webhooks.isSignatureValid(`${body}`, key, headers['paddle-signature']),
  custom: ({ body, headers }, key) => headers['x-acme-signature'] === hexHmac(key, `${headers['x-acme-time']}.${body}`),
};

const accepts = (check) =>
  Promise.resolve()
    .then(check)
    .then(
      (result) => result !== false,
      () => false,
    );

let deliveries;
beforeAll(async () => {
  deliveries = await startDeliveries();
});
afterAll(() => deliveries?.stop());
afterEach(() => vi.useRealTimers());

describe.each(SCHEME_CASES)('a $scheme delivery', ({ scheme, custom }) => {
  /** Whether the vendor's verifier accepts it. hookwell-verify must agree. */
  async function passes(delivery, key, { id: endpointId }) {
    // Paddle allows five seconds, which a busy machine can use up.
    vi.useFakeTimers({ toFake: ['Date'], now: delivery.headers['webhook-timestamp'] * 1000 + 1000 });
    const byVendor = await accepts(() => VERIFIERS[scheme](delivery, key, endpointId));
    vi.useRealTimers();
    expect(await accepts(() => verify(delivery, { scheme, custom, secret: key }))).toBe(byVendor);
    return byVendor;
  }

  // Shopify's library refuses any body that is not a JSON object, however it is signed.
  test.each(scheme === 'shopify' ? ['json'] : ['json', 'form'])(
    'in %s passes, but not with a changed body or a wrong secret',
    async (type) => {
      const endpoint = await deliveries.addEndpoint({ scheme, custom, form: type === 'form' });
      const delivery = await endpoint.deliver();
      expect(await passes(delivery, endpoint.key, endpoint)).toBe(true);
      expect(await passes(tampered(delivery), endpoint.key, endpoint)).toBe(false);
      expect(await passes(delivery, revealedKey(scheme, generateSecret(scheme)), endpoint)).toBe(false);
      expect(verify(delivery, { scheme, custom, secret: endpoint.key }).json()).toEqual(JSON.parse(PAYLOAD));
    },
  );

  test('passes with the old secret during a rotation, and only with the new one after it', async () => {
    const endpoint = await deliveries.addEndpoint({ scheme, custom });
    const second = await endpoint.rotate(3600);
    const during = await endpoint.deliver();
    expect(await passes(during, endpoint.key, endpoint)).toBe(true);
    expect(await passes(during, second, endpoint)).toBe(['standard', 'ed25519', 'stripe'].includes(scheme));

    const third = await endpoint.rotate(0);
    const after = await endpoint.deliver();
    expect(await passes(after, third, endpoint)).toBe(true);
    expect(await passes(after, second, endpoint)).toBe(false);
    expect(await passes(after, endpoint.key, endpoint)).toBe(false);
  });

  if (scheme === 'standard' || scheme === 'ed25519') return;

  test('also carries a standard signature for each live secret, an imported text included', async () => {
    const endpoint = await deliveries.addEndpoint({ scheme, custom, secret: 'an imported secret' });
    const next = await endpoint.rotate(3600);
    const delivery = await endpoint.deliver();
    expect(await passes(delivery, 'an imported secret', endpoint)).toBe(true);
    const { body, headers } = delivery;
    expect(new Webhook('an imported secret', { format: 'raw' }).verify(body, headers)).toEqual(JSON.parse(PAYLOAD));
    expect(new Webhook(next).verify(body, headers)).toEqual(JSON.parse(PAYLOAD));
    expect(verify(delivery, { secret: 'an imported secret' }).text()).toBe(PAYLOAD);
  });
});

describe('hookwell-verify accepts what is signed by', () => {
  const secret = generateSecret('standard');
  const time = new Date();
  const timestamp = String(Math.floor(time / 1000));

  function expectGenuine(request, options, id) {
    expect(verify(request, { secret, ...options }).id).toBe(id);
    expect(() => verify(tampered(request), { secret, ...options })).toThrow(/does not match/);
  }

  test.each([
    ['standardwebhooks', Webhook, 'webhook'],
    ['svix', Svix, 'svix'],
  ])('%s', (_name, Signer, prefix) => {
    const signature = new Signer(secret).sign('msg_1', time, PAYLOAD);
    const headers = {
      [`${prefix}-id`]: 'msg_1',
      [`${prefix}-timestamp`]: timestamp,
      [`${prefix}-signature`]: signature,
    };
    expectGenuine({ body: PAYLOAD, headers }, {}, 'msg_1');
  });

  test('standardwebhooks with a key pair, for this endpoint only', () => {
    const signer = new WebhookAsymmetricSigner(generateSecret('ed25519'));
    const signature = signer.sign('ep_1', 'msg_1', time, PAYLOAD);
    const headers = { 'webhook-id': 'msg_1', 'webhook-timestamp': timestamp, 'webhook-signature': signature };
    const options = { scheme: 'ed25519', secret: signer.publicKey() };
    expectGenuine({ body: PAYLOAD, headers }, { ...options, endpointId: 'ep_1' }, 'msg_1');
    expect(() => verify({ body: PAYLOAD, headers }, { ...options, endpointId: 'ep_2' })).toThrow(/does not match/);
  });

  test('GitHub', async () => {
    const headers = { 'X-Hub-Signature-256': await github.sign(secret, PAYLOAD), 'X-GitHub-Delivery': 'guid-1' };
    expectGenuine({ body: PAYLOAD, headers }, { scheme: 'github' }, 'guid-1');
  });

  test('Stripe, beside a version that it does not know', () => {
    const payload = '{"id":"evt_1","note":"東京","fee":1.50}';
    const header = `${Stripe.webhooks.generateTestHeaderString({ payload, secret })},v0=${'0'.repeat(64)}`;
    expectGenuine({ body: payload, headers: { 'Stripe-Signature': header } }, { scheme: 'stripe' }, 'evt_1');
  });

  test.each([
    ['https://example.com/sms?a=1', 'HMAC_SHA1'],
    ['https://example.com:443/sms?a=1', 'HMAC_SHA1'],
    ['https://example.com/sms?a=1', 'HMAC_SHA256'],
  ])('Twilio, for a form to %s with %s', (url, algorithm) => {
    const fields = { To: '+15005550006', Body: 'Grüße 1.50', MediaUrl: ['b', 'a'] };
    const headers = {
      'X-Twilio-Signature': twilio.getExpectedTwilioSignature(secret, url, fields, algorithm),
      'X-Twilio-Webhooks-Signature-Settings': `algorithm=${algorithm}`,
    };
    const body = 'To=%2B15005550006&MediaUrl=b&Body=Gr%C3%BC%C3%9Fe+1.50&MediaUrl=a';
    expectGenuine(
      { body, headers, url: '/behind-proxy?a=1' },
      { scheme: 'twilio', publicUrl: 'https://example.com/sms' },
    );
  });

  test('Twilio, for JSON', () => {
    const url = `https://example.com/in?bodySHA256=${twilio.getExpectedBodyHash(PAYLOAD)}`;
    const headers = { 'X-Twilio-Signature': twilio.getExpectedTwilioSignature(secret, url, {}) };
    expectGenuine({ body: PAYLOAD, headers, url }, { scheme: 'twilio' });
  });
});
