import clsx from 'clsx';
import { Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './tone';

interface MessageProps {
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function EmptyState({
  icon: Icon = Inbox,
  title,
  action,
  className,
  children,
}: MessageProps & { icon?: LucideIcon }) {
  return (
    <div className={clsx('flex flex-col items-center px-6 py-14 text-center', className)}>
      <span className="mb-3 grid size-10 place-items-center rounded-lg border bg-canvas text-muted shadow-card">
        <Icon className="size-5" />
      </span>
      <h2 className="text-base font-semibold">{title}</h2>
      {children && <div className="mt-1 max-w-sm text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Notice({ tone = 'info', title, action, className, children }: MessageProps & { tone?: Tone }) {
  const { icon: Icon, text, soft } = TONES[tone];
  return (
    <div
      className={clsx(
        'flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border border-current/20 px-3.5 py-2.5',
        text,
        soft,
        className,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-72 gap-2.5">
        <Icon className="mt-0.5" />
        <div className="min-w-0 text-ink">
          {title && <p className="font-semibold">{title}</p>}
          {children}
        </div>
      </div>
      {action && <div className="flex flex-wrap gap-2">{action}</div>}
    </div>
  );
}

/** The fallback of a `Suspense` around a slow part of a page. */
export function Loading({ rows = 4 }: { rows?: number }) {
  return (
    <div role="status" aria-label="Loading" className="flex animate-pulse flex-col gap-3 p-4">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="h-5 rounded bg-subtle even:w-4/5" />
      ))}
    </div>
  );
}

interface ProgressProps {
  label: string;
  total: number;
  /** What is done so far, by outcome. */
  parts: { value: number; tone: Tone }[];
}

export function Progress({ label, total, parts }: ProgressProps) {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuemax={total}
      aria-valuenow={parts.reduce((sum, part) => sum + part.value, 0)}
      className="flex h-1.5 w-full min-w-16 overflow-hidden rounded-full bg-line"
    >
      {parts.map(({ value, tone }, index) => (
        <div
          key={index}
          className={clsx('bg-current transition-[width] duration-500', TONES[tone].text)}
          style={{ width: `${total ? (value / total) * 100 : 0}%` }}
        />
      ))}
    </div>
  );
}
