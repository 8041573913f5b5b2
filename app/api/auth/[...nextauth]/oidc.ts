import type { OAuthConfig, Provider } from 'next-auth/providers/index';
import { config } from '@/lib/config';

type Handler = Exclude<NonNullable<OAuthConfig<unknown>['userinfo']>, string>;
type Client = Parameters<NonNullable<Handler['request']>>[0]['client'];
type ValidateJwt = (jwt: string, algorithm: string, required?: string[]) => Promise<unknown>;

/**
 * openid-client expects one algorithm, RS256 unless told another before it has seen the token. This makes it expect
 * the token's own, if the provider lists it. It still checks the signature and every claim.
 */
function acceptListedAlgorithms(client: Client) {
  const listed = client.issuer.metadata.id_token_signing_alg_values_supported;
  const validate = (client.validateJWT as ValidateJwt).bind(client);
  const validateJWT: ValidateJwt = (jwt, usual, required) => {
    const { alg } = JSON.parse(Buffer.from(jwt.split('.')[0]!, 'base64url').toString());
    return validate(jwt, alg !== 'none' && Array.isArray(listed) && listed.includes(alg) ? alg : usual, required);
  };
  return Object.assign(client, { validateJWT });
}

/** The provider for single sign-on, if one is set. */
export function oidc(): Provider[] {
  const { OIDC_ISSUER, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET } = config();
  if (!OIDC_ISSUER) return [];
  return [
    {
      id: 'oidc',
      name: 'SSO',
      type: 'oauth',
      wellKnown: `${OIDC_ISSUER.replace(/\/$/, '')}/.well-known/openid-configuration`,
      clientId: OIDC_CLIENT_ID,
      clientSecret: OIDC_CLIENT_SECRET,
      authorization: { params: { scope: 'openid email' } },
      idToken: true,
      checks: ['pkce', 'state', 'nonce'],
      httpOptions: { timeout: 15_000 },
      token: {
        async request({ client, provider, params, checks }) {
          return { tokens: await acceptListedAlgorithms(client).callback(provider.callbackUrl, params, checks) };
        },
      },
      userinfo: {
        // A provider may give the address in the ID token, or only at its userinfo endpoint. The two are never
        // merged, since one could then vouch for the other's address.
        async request({ client, tokens }) {
          const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
          const claims = tokenSet.claims();
          const judged = claims.email && ('email_verified' in claims || 'xms_edov' in claims);
          return judged || !client.issuer.metadata.userinfo_endpoint ? claims : client.userinfo(tokenSet);
        },
      },
      profile: ({ sub }) => ({ id: sub }),
    },
  ];
}
