import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './tone';

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table or list that runs from edge to edge. */
  flush?: boolean;
  id?: string;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, id, className, children }: CardProps) {
  return (
    <section id={id} className={clsx('min-w-0 overflow-clip rounded-lg border bg-surface shadow-card', className)}>
      {title && (
        <div
          className={clsx(
            'flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3',
            children && 'border-b',
          )}
        >
          <div className="min-w-0 flex-1 basis-48">
            <h2 className="text-base font-semibold">{title}</h2>
            {description && <p className="text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children && <div className={flush ? undefined : 'p-4'}>{children}</div>}
    </section>
  );
}

/** A row of `Stat`s: two columns on a phone. */
export function Stats({ children }: { children: ReactNode }) {
  return <dl className="grid grid-cols-2 gap-3 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">{children}</dl>;
}

export function Stat({ label, value, hint, tone }: { label: string; value: ReactNode; hint?: ReactNode; tone?: Tone }) {
  return (
    <div className="relative min-w-0 rounded-lg border bg-surface px-4 py-3 shadow-card">
      <dt className="text-muted">{label}</dt>
      <dd className={clsx('mt-0.5 text-2xl font-semibold tracking-tight tabular-nums', tone && TONES[tone].text)}>
        {value}
      </dd>
      {hint && <dd className="mt-0.5 text-xs text-muted">{hint}</dd>}
    </div>
  );
}

/** A list of `Detail`s: labels on the left, values on the right. */
export function Details({ children, className }: { children: ReactNode; className?: string }) {
  return (
    <dl className={clsx('grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2', className)}>
      {children}
    </dl>
  );
}

export function Detail({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </>
  );
}
