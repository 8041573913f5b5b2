'use client';

import { ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';

/** Folds away a form's less used fields, and unfolds when one of them is refused. */
export function Disclosure({ summary, children }: { summary: string; children: ReactNode }) {
  const details = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const element = details.current!;
    const observer = new MutationObserver(() => (element.open ||= element.querySelector('[role=alert]') !== null));
    observer.observe(element, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);
  return (
    <details ref={details} className="group">
      <summary className="flex h-7 w-fit cursor-pointer list-none items-center gap-1 font-medium text-muted hover:text-ink">
        <ChevronRight className="-ml-0.5 transition-transform group-open:rotate-90" />
        {summary}
      </summary>
      <div className="mt-3 flex flex-col gap-4">{children}</div>
    </details>
  );
}
