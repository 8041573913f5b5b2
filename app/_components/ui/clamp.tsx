'use client';

import clsx from 'clsx';
import { useState, type ReactElement } from 'react';

const LINES = { 2: '*:line-clamp-2', 5: '*:line-clamp-5' };

/** Holds one element of users' text to a few lines, with a button for the rest when there is more. */
export function Clamp({ lines, children }: { lines: keyof typeof LINES; children: ReactElement }) {
  const [cut, setCut] = useState(false);
  const [open, setOpen] = useState(false);

  function watch(box: HTMLDivElement) {
    const text = box.firstElementChild!;
    // Glyphs may stick out of their line by a pixel or two.
    const observer = new ResizeObserver(() => setCut(text.scrollHeight > text.clientHeight + 4));
    observer.observe(text);
    return () => observer.disconnect();
  }

  return (
    <div className="min-w-0">
      <div ref={watch} className={clsx(!open && LINES[lines])}>
        {children}
      </div>
      {(cut || open) && (
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)} className="link min-h-6 text-xs">
          {open ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
}
