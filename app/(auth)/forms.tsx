'use client';

import { signIn } from 'next-auth/react';
import type { ReactNode } from 'react';
import { Button, Form } from '@/app/_components/ui';
import type { ActionResult } from '@/app/_lib/action-result';
import { href } from '@/app/_lib/url';

/** The start page goes on to `to` if whoever signed in may open it. */
const landing = (to: string) => href('/', { to });

/** Signs in through next-auth, then loads `to` afresh, so that nothing of an earlier session stays on screen. */
async function enter(provider: 'password' | 'link', fields: object, to: string): Promise<ActionResult> {
  const answer = await signIn(provider, { ...fields, redirect: false, callbackUrl: '/' });
  if (!answer?.ok || answer.error) return { ok: false, error: answer?.error ?? 'Signing in failed.', fields: {} };
  location.replace(landing(to));
  return { ok: true, data: null };
}

export function SignInForm(props: { provider: 'password' | 'link'; to: string; children: ReactNode }) {
  return <Form action={(form) => enter(props.provider, Object.fromEntries(form), props.to)}>{props.children}</Form>;
}

interface TicketFormProps {
  action: (form: FormData) => Promise<ActionResult<{ ticket?: string; to: string }>>;
  children: ReactNode;
}

/** A form whose action may answer with a ticket, which it trades for a session. */
export function TicketForm({ action, children }: TicketFormProps) {
  async function submit(form: FormData): Promise<ActionResult> {
    const result = await action(form);
    if (!result.ok) return result;
    const { ticket, to } = result.data;
    if (ticket) return enter('link', { token: ticket }, to);
    location.replace(to);
    return result;
  }
  return <Form action={submit}>{children}</Form>;
}

export function SingleSignOnButton({ to }: { to: string }) {
  return (
    <Button size="lg" onClick={() => signIn('oidc', { callbackUrl: landing(to) })}>
      Sign in with SSO (admins)
    </Button>
  );
}
