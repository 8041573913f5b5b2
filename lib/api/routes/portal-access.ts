import { z } from 'zod';
import { parse } from '@/lib/errors';
import { createPortalLink, portalLinkInput } from '@/lib/operations/portal-access/create-portal-link';
import { expirePortalLinks, expirePortalLinksInput } from '@/lib/operations/portal-access/expire-portal-links';
import { logOut } from '@/lib/operations/portal-access/log-out';
import { route } from '../route';
import { noFeatureFlags } from '../wire';

export const portalAccessRoutes = [
  route({
    method: 'POST',
    path: '/auth/app-portal-access/{app}',
    name: 'authentication.appPortalAccess',
    summary: 'Create a portal link',
    description:
      'The link opens the portal without an account. Its token is also a bearer token for this subscriber alone, and cannot publish.',
    body: portalLinkInput.extend({ featureFlags: noFeatureFlags.shape.featureFlags }),
    answer: z.object({ url: z.string(), token: z.string(), expiresAt: z.date() }).meta({ title: 'PortalLink' }),
    run({ actor, params, body }) {
      parse(noFeatureFlags, body);
      const { featureFlags, ...input } = body;
      return createPortalLink(actor, params.app, input);
    },
  }),
  route({
    method: 'POST',
    path: '/auth/logout',
    name: 'authentication.logout',
    summary: 'End this portal token',
    description: 'Call it with the portal token, not with an API key.',
    run: ({ actor }) => logOut(actor),
  }),
  route({
    method: 'POST',
    path: '/auth/app/{app}/expire-all',
    name: 'authentication.expireAll',
    summary: "End a subscriber's portal links",
    body: expirePortalLinksInput,
    run: ({ actor, params, body }) => expirePortalLinks(actor, params.app, body),
  }),
];
