import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { CAPABILITIES, type Capability } from '@/lib/access/permissions';
import { PORTAL_TOKEN_PREFIX } from '@/lib/access/tokens';
import { audit } from '@/lib/audit/audit';
import { config } from '@/lib/config';
import { db, transaction } from '@/lib/db/client';
import { hashToken, newToken } from '@/lib/encryption';
import { invalid, parse } from '@/lib/errors';
import { isId, newId } from '@/lib/ids';
import { requiredText } from '../fields';
import { ensureSubscriber } from '../subscribers/create-subscriber';
import { subscriberInput } from '../subscribers/fields';
import { findCustomer, reachCustomer } from '../subscribers/get-subscriber';

export const LONGEST_LIFE_SECONDS = 7 * 24 * 3600;

/** What each name grants besides ViewBase, as the SDKs define them. Hookwell has no transformations to manage. */
const GRANTS = {
  ViewBase: [],
  ViewEndpointSecret: ['ViewEndpointSecret'],
  ManageEndpointSecret: ['ManageEndpointSecret', 'ViewEndpointSecret'],
  ManageEndpoint: ['ManageEndpoint', 'ManageEndpointSecret', 'ViewEndpointSecret'],
  CreateAttempts: ['CreateAttempts'],
  ManageTransformations: [],
} satisfies Record<string, Capability[]>;

export const portalLinkInput = z.strictObject({
  expiry: z.int().min(1).max(LONGEST_LIFE_SECONDS).nullish().describe('Seconds until it ends; 7 days by default.'),
  readOnly: z.boolean().nullish().describe('Grants ViewBase alone, whatever `capabilities` says.'),
  capabilities: z
    .array(z.enum([...CAPABILITIES, 'ManageTransformations']))
    .max(20)
    .nullish()
    .describe('All by default.'),
  sessionId: requiredText(256).nullish().describe('Names the link in the audit log and when expiring links.'),
  application: subscriberInput.nullish().describe('Creates the subscriber if the uid in the path is unknown.'),
});

type Fields = z.output<typeof portalLinkInput>;

function capabilitiesOf({ readOnly, capabilities }: Fields): Capability[] {
  const asked = readOnly ? [] : (capabilities ?? CAPABILITIES);
  return [...new Set<Capability>(['ViewBase', ...asked.flatMap((name) => GRANTS[name])])];
}

async function subscriberFor(actor: Actor, reference: string, application: Fields['application']) {
  const uid = reference.trim();
  if (!application || isId('app', uid)) return reachCustomer(actor, 'grantPortalAccess', reference);
  const existing = await findCustomer(actor, 'grantPortalAccess', uid);
  if (existing) return existing;
  if (application.uid && application.uid !== uid) throw invalid('application.uid', 'It must be the uid in the path.');
  return (await ensureSubscriber(actor, { ...application, uid })).subscriber;
}

/** A link that opens the subscriber's portal without an account. Its token also works as a bearer token of the API. */
export async function createPortalLink(actor: Actor, reference: string, input: z.input<typeof portalLinkInput> = {}) {
  const fields = parse(portalLinkInput, input);
  const token = newToken(PORTAL_TOKEN_PREFIX);
  const expiresAt = new Date(Date.now() + (fields.expiry ?? LONGEST_LIFE_SECONDS) * 1000);
  const grant = { capabilities: capabilitiesOf(fields), sessionId: fields.sessionId ?? null };
  await transaction(async () => {
    const { id: subscriberId } = await subscriberFor(actor, reference, fields.application);
    const id = newId('tok');
    await db().portalToken.create({ data: { ...grant, id, subscriberId, expiresAt, tokenHash: hashToken(token) } });
    await audit(actor, 'portalLink.created', { subscriberId, targetId: id, detail: grant });
  });
  // A fragment reaches no server, so the token stays out of access logs and Referer headers.
  return { url: `${config().APP_URL}/portal/enter#key=${token}`, token, expiresAt };
}
