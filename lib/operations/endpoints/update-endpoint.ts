import type { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/permissions';
import type { EndpointRef } from '@/lib/access/reach';
import { audit } from '@/lib/audit/audit';
import { db, defined } from '@/lib/db/client';
import { endpointResumed } from '@/lib/engine/catch-up';
import { openCredentials } from '@/lib/engine/credentials';
import { disableEndpoint, enableEndpoint } from '@/lib/engine/endpoint-state';
import { parse } from '@/lib/errors';
import { endpointChanges } from './audit-changes';
import { changeEndpoint, pausedBy, subjectOf } from './change';
import { columnsAfter } from './columns';
import { endpointFields } from './fields';
import { presentEndpoint, signatureOf } from './present';
import { recordSigningChange, secretAction } from './signing-history';

export const updateEndpointInput = endpointFields;

/** Changes the fields that are given, and leaves the rest. */
export function updateEndpoint(actor: Actor, ref: EndpointRef, input: z.input<typeof updateEndpointInput>) {
  return changeEndpoint(actor, 'manageEndpoints', ref, async (before) => {
    const fields = parse(updateEndpointInput, input);
    const { columns, secretChanged } = await columnsAfter(
      { ...before, ...signatureOf(before), ...openCredentials(before) },
      fields,
    );
    if (secretChanged || fields.secret) authorize(actor, 'rotateSecrets', before.subscriberId);

    const { disabled = before.disabledReason !== null, paused = before.paused } = defined(fields);
    const subject = subjectOf(before);
    if (disabled !== (before.disabledReason !== null)) {
      await (disabled ? disableEndpoint : enableEndpoint)(before.id);
      await audit(actor, disabled ? 'endpoint.disabled' : 'endpoint.enabled', subject);
    }
    const pause = paused && !before.paused ? pausedBy(actor) : {};
    const data = { ...columns, ...pause, updatedAt: new Date() };
    const after = await db().endpoint.update({ where: { id: before.id }, data });
    await recordSigningChange(before, after);
    if (before.paused && !paused) await endpointResumed(before.id);

    if (paused !== before.paused) await audit(actor, paused ? 'endpoint.paused' : 'endpoint.resumed', subject);
    if (secretChanged) await audit(actor, secretAction(before, after), subject);
    const changes = endpointChanges(presentEndpoint(before), presentEndpoint(after));
    if (changes) await audit(actor, 'endpoint.updated', { ...subject, detail: { changes } });
    return presentEndpoint(after);
  });
}
