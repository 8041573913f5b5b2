'use client';

import { Eye, EyeOff } from 'lucide-react';
import { useState } from 'react';
import type { SendState } from '@/app/_components/deliveries/send-state';
import { ActionButton, Button, Card, Copyable, Notice, Status, Time } from '@/app/_components/ui';
import type { Endpoint } from '@/lib/operations/endpoints/present';
import { SCHEMES } from '@/lib/signing/schemes';
import { type Keys, reveal } from '../actions';
import type { Rights } from '../scope';
import { refOf } from '../target';
import { RotateDialog } from './rotate-dialog';
import { Rotation } from './rotation';

function Key({ value, label }: { value?: string; label: string }) {
  if (value) return <Copyable boxed value={value} label={`Copy ${label}`} />;
  return (
    <p className="flex h-9.5 items-center overflow-hidden rounded-md border bg-canvas px-2.5 font-mono text-muted">
      <span aria-hidden>{'•'.repeat(28)}</span>
      <span className="sr-only">The {label} is hidden.</span>
    </p>
  );
}

export function SecretCard({ endpoint, may, testState }: { endpoint: Endpoint; may: Rights; testState: SendState }) {
  const [revealed, setRevealed] = useState<Keys>();
  const keys = revealed && revealed.asOf >= endpoint.updatedAt ? revealed : undefined;
  const { signatureScheme, oldSecretExpiries, weakSecret } = endpoint;
  const noun = signatureScheme === 'ed25519' ? 'public key' : 'secret';
  return (
    <Card
      title={signatureScheme === 'ed25519' ? 'Public key' : 'Signing secret'}
      description={`${SCHEMES[signatureScheme].label} scheme`}
      actions={weakSecret && <Status tone="warn">Weak</Status>}
    >
      <div className="flex flex-col gap-3">
        <Key value={keys?.key} label={noun} />
        {weakSecret && <Notice tone="warn">This secret is short enough to guess. Rotate to a generated one.</Notice>}
        <div className="flex flex-wrap gap-2 empty:hidden">
          {keys ? (
            <Button autoFocus onClick={() => setRevealed(undefined)}>
              <EyeOff />
              Hide {noun}
            </Button>
          ) : (
            may.reveal && (
              <ActionButton action={() => reveal(refOf(endpoint))} onSuccess={setRevealed}>
                <Eye />
                Reveal {noun}
              </ActionButton>
            )
          )}
          {may.rotate && <RotateDialog endpoint={endpoint} onRotated={setRevealed} />}
        </div>
        {oldSecretExpiries.length > 0 && (
          <div className="flex flex-col gap-3 border-t pt-3">
            {oldSecretExpiries.map((expiresAt, index) => (
              <div key={index} className="flex flex-col gap-1.5">
                <p className="font-medium">
                  An old {noun} ends <Time value={expiresAt} />
                </p>
                {keys?.oldKeys[index] && <Key value={keys.oldKeys[index]} label={`old ${noun}`} />}
              </div>
            ))}
            <Rotation endpoint={endpoint} may={may} testState={testState} />
          </div>
        )}
      </div>
    </Card>
  );
}
