'use client';

import { useRouter } from 'next/navigation';
import { useTransition } from 'react';
import { toast } from 'sonner';
import type { ActionResult } from '@/app/_lib/action-result';

export type Refusal = Extract<ActionResult, { ok: false }>;

const UNREACHABLE: Refusal = {
  ok: false,
  error: 'The server did not answer. Check your connection, or reload the page, and try again.',
  fields: {},
};

interface Handlers<Data> {
  success?: string;
  onSuccess?: (data: Data) => void;
  onRefusal?: (refusal: Refusal) => void;
}

/** Calls a server action, toasts how it went, and follows its redirect. */
export function useAction() {
  const router = useRouter();
  const [pending, startTransition] = useTransition();

  function run<Data>(action: () => Promise<ActionResult<Data>>, handlers: Handlers<Data> = {}) {
    const { success, onSuccess, onRefusal = ({ error }) => toast.error(error) } = handlers;
    startTransition(async () => {
      const result = await action().catch(() => UNREACHABLE);
      if (!result.ok) return void onRefusal(result);
      const { message = success, redirect, data } = result;
      if (message) toast.success(message);
      onSuccess?.(data);
      if (redirect) startTransition(() => router.push(redirect));
    });
  }

  return { run, pending };
}
