import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

/** Folds away a form's less used fields. The form unfolds it when one of them is refused. */
export function Disclosure({ summary, children }: { summary: string; children: ReactNode }) {
  return (
    <details className="group">
      <summary className="flex h-7 w-fit cursor-pointer list-none items-center gap-1 font-medium text-muted hover:text-ink">
        <ChevronRight className="-ml-0.5 transition-transform group-open:rotate-90" />
        {summary}
      </summary>
      <div className="mt-3 flex flex-col gap-4">{children}</div>
    </details>
  );
}
