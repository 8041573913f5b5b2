'use client';

import { RotateCw, Terminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import type { DeliveryRef } from '@/lib/operations/deliveries/reach-delivery';
import { Button, CopyButton, Dialog, useAction } from '../ui';
import { curlCommand, resend } from './actions';
import { type Answer, AttemptAnswer, PlainText } from './attempt-answer';
import { InFlight, PauseNotice, type SendState } from './send-state';

function CopyAsCurl({ target }: { target: DeliveryRef }) {
  const { run, pending } = useAction();
  const [uncopied, setUncopied] = useState<string>();
  // Safari and framed pages may refuse the clipboard once the click is past, so the command is then shown instead.
  async function copy(command: string) {
    try {
      await navigator.clipboard.writeText(command);
      toast.success('Copied. It is signed as of now, and holds no stored credentials.');
    } catch {
      setUncopied(command);
    }
  }
  return (
    <>
      <Button pending={pending} onClick={() => run(() => curlCommand(target), { onSuccess: copy })}>
        <Terminal />
        Copy as cURL
      </Button>
      {uncopied && (
        <Dialog
          wide
          open
          onOpenChange={() => setUncopied(undefined)}
          title="cURL command"
          description="It is signed as of now, and holds no stored credentials."
        >
          <PlainText label="cURL command">{uncopied}</PlainText>
          <CopyButton value={uncopied}>Copy</CopyButton>
        </Dialog>
      )}
    </>
  );
}

interface Props {
  target: DeliveryRef;
  state: SendState;
  /** Further buttons. */
  children?: ReactNode;
}

/** Resend, with what the receiver answered, and Copy as cURL. */
export function DeliveryActions({ target, state: { pause, inFlightSince }, children }: Props) {
  const { run, pending } = useAction();
  const [answer, setAnswer] = useState<Answer>();
  function send() {
    setAnswer(undefined);
    run(() => resend(target), { onSuccess: setAnswer });
  }
  return (
    <div>
      <PauseNotice pause={pause} what="A resend" className="mb-3" />
      <div className="flex flex-wrap gap-2">
        <Button
          variant="primary"
          pending={pending || Boolean(inFlightSince)}
          disabled={pause === 'holds'}
          onClick={send}
        >
          <RotateCw />
          {pause === 'warns' ? 'Resend anyway' : 'Resend'}
        </Button>
        <CopyAsCurl target={target} />
        {children}
      </div>
      <div role="status" aria-label="Answer to the resend" className="not-empty:mt-3">
        {inFlightSince ? (
          <InFlight what="A resend" since={inFlightSince} />
        ) : (
          answer && <AttemptAnswer attempt={answer} />
        )}
      </div>
    </div>
  );
}
