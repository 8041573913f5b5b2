'use client';

import clsx from 'clsx';
import { createContext, use, useEffect, useRef, useState, type ReactNode, type SyntheticEvent } from 'react';
import type { ActionResult } from '@/app/_lib/action-result';
import { Button, type ButtonProps } from './button';
import { useCloseDialog } from './dialog';
import { Notice } from './states';
import { useAction, type Refusal } from './use-action';

const FormState = createContext({ pending: false, fields: {} as Refusal['fields'] });

/** An error at `headers.0.name` belongs to a field of that name, and also to one called `headers`. */
const belongsTo = (path: string, name: string) => path === name || path.startsWith(`${name}.`);

export function useFieldError(name: string) {
  return Object.entries(use(FormState).fields).find(([path]) => belongsTo(path, name))?.[1];
}

interface FormProps<Data> {
  action: (form: FormData) => Promise<ActionResult<Data>>;
  /** The toast, unless the action gives its own. */
  success?: string;
  /** Empties the fields after a success. */
  reset?: boolean;
  /** A form in a dialog closes it after a success, unless this is set. */
  keepOpen?: boolean;
  onSuccess?: (data: Data) => void;
  /** Replaces the default layout, a column of fields. */
  className?: string;
  children: ReactNode;
}

export function Form<Data>({ action, success, reset, keepOpen, onSuccess, className, children }: FormProps<Data>) {
  const { run, pending } = useAction();
  const closeDialog = useCloseDialog();
  const element = useRef<HTMLFormElement>(null);
  const [problem, setProblem] = useState<{ fields: Refusal['fields']; banner?: string }>();

  useEffect(() => element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus(), [problem]);

  // React's own `action` prop would empty the fields after a refusal too.
  function submit(event: SyntheticEvent<HTMLFormElement, SubmitEvent>) {
    event.preventDefault();
    // React bubbles a dialog's submit to a form around its trigger.
    event.stopPropagation();
    if (pending) return;
    const form = event.currentTarget;
    const values = new FormData(form, event.nativeEvent.submitter);
    run(() => action(values), {
      success,
      onSuccess(data) {
        setProblem(undefined);
        if (reset) form.reset();
        if (!keepOpen) closeDialog?.();
        onSuccess?.(data);
      },
      onRefusal({ error, fields }) {
        const names = [...form.querySelectorAll<HTMLElement>('[data-field]')].map((field) => field.dataset.field!);
        const paths = Object.keys(fields);
        const allMarked = paths.length && paths.every((path) => names.some((name) => belongsTo(path, name)));
        setProblem({ fields, banner: allMarked ? undefined : error });
      },
    });
  }

  return (
    <form ref={element} method="post" noValidate onSubmit={submit} className={className ?? 'flex flex-col gap-4'}>
      {problem?.banner && (
        <div role="alert" className="col-span-full w-full">
          <Notice tone="danger">{problem.banner}</Notice>
        </div>
      )}
      <FormState value={{ pending, fields: problem?.fields ?? {} }}>{children}</FormState>
    </form>
  );
}

export function Submit(props: ButtonProps) {
  return <Button type="submit" variant="primary" pending={use(FormState).pending} {...props} />;
}

/** The row of buttons that ends a form. In a dialog it adds Cancel. */
export function FormActions({ children }: { children: ReactNode }) {
  const closeDialog = useCloseDialog();
  return (
    <div className={clsx('flex flex-wrap items-center gap-2', closeDialog && 'justify-end pt-1')}>
      {closeDialog && <Button onClick={closeDialog}>Cancel</Button>}
      {children}
    </div>
  );
}
