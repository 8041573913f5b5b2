'use client';

import clsx from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ComponentProps } from 'react';
import { buttonClass, type ButtonLook } from './button-style';
import { Link } from './link';
import { useHydrated } from './use-hydrated';

export type ButtonProps = ComponentProps<'button'> & ButtonLook & { pending?: boolean };

export function Button({ variant, size, className, pending, disabled, children, onClick, ...props }: ButtonProps) {
  const hydrated = useHydrated();
  return (
    <button
      type="button"
      {...props}
      // A click before hydration would be lost. A pending button only ignores clicks, so that it keeps the focus.
      disabled={disabled || !hydrated}
      aria-disabled={pending || undefined}
      onClick={pending ? (event) => event.preventDefault() : onClick}
      className={buttonClass({
        variant,
        size,
        className: clsx(disabled && 'opacity-50', pending && '[&>svg+svg]:hidden', className),
      })}
    >
      {pending && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof Link> & ButtonLook) {
  return <Link {...props} className={buttonClass({ variant, size, className })} />;
}
