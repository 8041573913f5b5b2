import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from '@playwright/test';
import { checkPage } from '../support/browser';
import { startHookwell } from '../support/hookwell';
import { freePort } from '../support/ports';

const ADMIN = 'admin@example.com';
const ALGORITHMS = ['RS256', 'RS512', 'PS256', 'ES256', 'EdDSA', 'HS256'];
const SECRET = 'a client secret of at least 32 characters';

const newKeys = () =>
  [
    generateKeyPairSync('rsa', { modulusLength: 2048 }),
    generateKeyPairSync('ec', { namedCurve: 'P-256' }),
    generateKeyPairSync('ed25519'),
  ].map(({ privateKey }, index) => ({ ...privateKey.export({ format: 'jwk' }), kid: `key${index}` }));
const keys = newKeys();

let hookwell, issuer, handle;
const server = createServer((request, response) => handle(request, response));

test.beforeAll(async () => {
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  issuer = `http://localhost:${port}`;
  hookwell = await startHookwell({
    env: { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: 'hookwell', OIDC_CLIENT_SECRET: SECRET },
  });
});

test.afterAll(async () => {
  await hookwell.stop();
  server.close();
});

/** Signs in through a real provider that gives these claims. `alter` may change its answers, by path. */
async function signInWith(page, { algorithm = 'RS256', idToken = {}, userinfo = {}, alter = {} }) {
  const { default: Provider } = await import('oidc-provider');
  const client = { client_id: 'hookwell', client_secret: SECRET, id_token_signed_response_alg: algorithm };
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${hookwell.url}/api/auth/callback/oidc`] }],
    jwks: { keys },
    enabledJWA: { idTokenSigningAlgValues: ALGORITHMS },
    claims: { email: ['email', 'email_verified', 'xms_edov'] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: (use) => ({ sub, ...(use === 'id_token' ? idToken : userinfo) }),
    }),
  });
  provider.use(async (context, next) => {
    if (!context.path.startsWith('/interaction/')) {
      await next();
      if (alter[context.path]) context.body = alter[context.path](context.body);
      return;
    }
    const grant = new provider.Grant({ accountId: 'someone', clientId: 'hookwell' });
    grant.addOIDCScope('openid email');
    const result = { login: { accountId: 'someone' }, consent: { grantId: await grant.save() } };
    context.redirect(await provider.interactionResult(context.req, context.res, result));
  });
  handle = provider.callback();

  await page.context().clearCookies();
  await page.goto(`${hookwell.url}/sign-in?callbackUrl=/admin/admins`);
  await page.getByRole('button', { name: 'Sign in with SSO' }).click();
  await page.waitForURL((url) => url.pathname === '/admin/admins' || url.searchParams.has('error'));
  return new URL(page.url()).searchParams.get('error') ?? 'signed in';
}

const verified = { email: ADMIN, email_verified: true };

test('an ID token may be signed with any algorithm that the provider lists', async ({ page }) => {
  for (const algorithm of ALGORITHMS) {
    expect(await signInWith(page, { algorithm, idToken: verified }), algorithm).toBe('signed in');
  }
});

test('an ID token that is unsigned, signed by another key or with an unlisted algorithm is refused', async ({
  page,
}) => {
  const DISCOVERY = '/.well-known/openid-configuration';
  const listing = (algorithms) => (body) => ({ ...body, id_token_signing_alg_values_supported: algorithms });
  const unsigned = (token) => `${Buffer.from('{"alg":"none"}').toString('base64url')}.${token.split('.')[1]}.`;
  const { d, ...otherKey } = newKeys()[1];
  for (const alter of [
    { [DISCOVERY]: listing(['RS256']) },
    { [DISCOVERY]: listing(['ES256', 'none']), '/token': (body) => ({ ...body, id_token: unsigned(body.id_token) }) },
    { '/jwks': () => ({ keys: [otherKey] }) },
  ]) {
    expect(await signInWith(page, { algorithm: 'ES256', idToken: verified, alter })).toBe('OAuthCallback');
  }
});

test('an address counts when the ID token, the userinfo or Entra ID’s claim says that it is verified', async ({
  page,
}) => {
  for (const claims of [
    { idToken: { email: ADMIN, xms_edov: true }, userinfo: { email: ADMIN } },
    { idToken: { email: ADMIN, xms_edov: '1' } },
    { idToken: { email_verified: true }, userinfo: verified },
    { userinfo: verified },
  ]) {
    expect(await signInWith(page, claims), JSON.stringify(claims)).toBe('signed in');
  }
});

test('an unverified address signs nobody in', async ({ page }) => {
  for (const claims of [
    { idToken: { email: ADMIN }, userinfo: { email: ADMIN } },
    { idToken: { email: ADMIN, xms_edov: false }, userinfo: { email: ADMIN } },
    { idToken: { email: ADMIN, email_verified: 'false' } },
    { idToken: { email: ADMIN, email_verified: false, xms_edov: true } },
    { idToken: { xms_edov: true }, userinfo: { email: ADMIN } },
    { idToken: { email: ADMIN }, userinfo: { email_verified: true } },
  ]) {
    expect(await signInWith(page, claims), JSON.stringify(claims)).toBe('unauthorized');
  }
  await expect(page.getByText('optional claims email and xms_edov')).toBeVisible();
  await checkPage(page, 'sign-in-unverified');
});
