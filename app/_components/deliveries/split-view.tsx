'use client';

import clsx from 'clsx';
import { type ReactNode, useEffect, useRef } from 'react';

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** A list with its open row beside it, or above it on a narrow screen. Arrow keys step through rows; Escape closes. */
export function SplitView({ open, detail, children }: { open?: string; detail: ReactNode; children: ReactNode }) {
  const list = useRef<HTMLDivElement>(null);
  const panel = useRef<HTMLElement>(null);

  useEffect(() => {
    if (!open || matchMedia('(min-width: 64rem)').matches) return;
    panel.current?.focus({ preventScroll: true });
    panel.current?.scrollIntoView();
  }, [open]);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
      const ownsKeys = (event.target as Element).closest('input, select, textarea, pre, [role=dialog], [role=menu]');
      if (modified || ownsKeys || event.defaultPrevented) return;
      const links = [...list.current!.querySelectorAll<HTMLElement>('.row-link')];
      const current = links.find((link) => link === event.target) ?? links.find((link) => link.ariaCurrent);
      if (event.key === 'Escape' && panel.current) {
        current?.focus();
        panel.current.querySelector<HTMLElement>('[data-close]')?.click();
      }
      const step = STEPS[event.key];
      const next = step && current && links[links.indexOf(current) + step];
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.click();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <div className={clsx('grid grid-cols-1 items-start gap-4', open && 'lg:grid-cols-2')}>
      <div ref={list} className="min-w-0">
        {children}
      </div>
      {open && (
        <section
          key={open}
          ref={panel}
          tabIndex={-1}
          aria-label="Delivery"
          className={clsx(
            'min-w-0 scroll-mt-16 rounded-lg border bg-surface shadow-card outline-none max-lg:order-first',
            'lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto',
          )}
        >
          {detail}
        </section>
      )}
    </div>
  );
}
