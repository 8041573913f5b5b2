'use client';

import clsx from 'clsx';
import { ChevronDown, CircleAlert } from 'lucide-react';
import { createContext, use, useId, type ComponentProps, type ReactNode } from 'react';
import { useFieldError } from './form';

/** What a `Field` hands to the control inside it. */
export const Control = createContext<{
  id?: string;
  name?: string;
  'aria-invalid'?: boolean;
  'aria-describedby'?: string;
}>({});

/** The operation's complaint about `name`. `Field` has one; use it alone under a group of controls. */
export function FieldError({ name, id }: { name: string; id?: string }) {
  const error = useFieldError(name);
  return (
    <div id={id} data-field={name} className="empty:hidden">
      {error && (
        <p role="alert" className="flex gap-1.5 text-xs text-danger">
          <CircleAlert className="mt-px size-3.5" />
          {error}
        </p>
      )}
    </div>
  );
}

interface FieldProps {
  /** The control's name, and the operation's name for the field. */
  name: string;
  label: ReactNode;
  hint?: ReactNode;
  optional?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ name, label, hint, optional, className, children }: FieldProps) {
  const id = useId();
  const invalid = Boolean(useFieldError(name));
  const describedBy = clsx(`${id}-error`, hint && `${id}-hint`);
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1.5', className)}>
      <div className="flex items-baseline gap-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">Optional</span>}
      </div>
      <Control value={{ id, name, 'aria-invalid': invalid, 'aria-describedby': describedBy }}>{children}</Control>
      <FieldError name={name} id={`${id}-error`} />
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

const codeProps = { spellCheck: false, autoCapitalize: 'off', autoCorrect: 'off' };

export function Input({ mono, className, ...props }: ComponentProps<'input'> & { mono?: boolean }) {
  const look = clsx('control', mono && 'font-mono', className);
  return <input {...use(Control)} {...(mono && codeProps)} {...props} className={look} />;
}

export function Textarea({ mono, className, ...props }: ComponentProps<'textarea'> & { mono?: boolean }) {
  const look = clsx('control py-1.5', mono && 'font-mono', className);
  return <textarea rows={4} {...use(Control)} {...(mono && codeProps)} {...props} className={look} />;
}

export function Select({ className, ...props }: ComponentProps<'select'>) {
  return (
    <span className={clsx('relative block min-w-0', className)}>
      <select {...use(Control)} {...props} className="control appearance-none truncate pr-7" />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 size-3.5 -translate-y-1/2 text-muted" />
    </span>
  );
}

/** With `type="radio"` it is a radio button. */
export function Checkbox({
  label,
  hint,
  className,
  ...props
}: ComponentProps<'input'> & { label: ReactNode; hint?: ReactNode }) {
  const id = useId();
  return (
    <div className={clsx('relative flex min-h-6 gap-2.5', className)}>
      <input
        id={id}
        type="checkbox"
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...props}
        className="mt-0.5 size-4 shrink-0 accent-accent"
      />
      <div className="min-w-0">
        <label htmlFor={id} className="block">
          {label}
        </label>
        {hint && (
          <p id={`${id}-hint`} className="text-xs text-muted">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}
