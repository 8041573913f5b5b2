import type { ReactNode } from 'react';
import { Brand } from './brand';

interface PanelProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** A whole page that holds one small card: signing in, and the pages around it. */
export function Panel({ title, description, footer, children }: PanelProps) {
  return (
    <main className="flex min-h-dvh flex-col items-center gap-6 bg-canvas px-4 pt-[14vh] pb-10">
      <Brand />
      <div className="flex w-full max-w-sm flex-col gap-5 rounded-xl border bg-surface p-6 shadow-card sm:p-7">
        <div>
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </div>
      {footer && <div className="max-w-sm text-center text-muted">{footer}</div>}
    </main>
  );
}
