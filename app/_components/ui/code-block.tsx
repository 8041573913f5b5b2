import clsx from 'clsx';
import type { ReactNode } from 'react';
import { highlight, type LanguageName } from 'sugar-high';
import { CopyButton } from './copy';

// Highlighting makes markup some thirty times the size of the text.
const MAX_HIGHLIGHTED = 30_000;

interface CodeBlockProps {
  code: string;
  language?: LanguageName;
  /** Names the block for screen readers and its copy button. */
  label?: string;
  /** A bar above the code. */
  title?: ReactNode;
  /** What the button copies, when that differs from what is shown. */
  copy?: string;
  wrap?: boolean;
  className?: string;
}

export function CodeBlock({ code, language, label = 'code', title, copy = code, wrap, className }: CodeBlockProps) {
  const button = <CopyButton value={copy} label={`Copy ${label}`} />;
  return (
    <div className={clsx('relative min-w-0 overflow-hidden rounded-lg border bg-canvas', className)}>
      {title ? (
        <div className="flex items-center justify-between gap-2 border-b py-1 pr-1 pl-3 text-xs font-medium text-muted">
          {title}
          {button}
        </div>
      ) : (
        <div className="absolute top-1.5 right-1.5 flex rounded-md bg-canvas">{button}</div>
      )}
      <pre
        tabIndex={0}
        role="group"
        aria-label={label}
        className={clsx(
          'max-h-[28rem] overflow-auto py-2.5 pr-10 pl-3 leading-5 -outline-offset-2',
          wrap && 'wrap-anywhere whitespace-pre-wrap',
        )}
      >
        {language && code.length <= MAX_HIGHLIGHTED ? (
          // sugar-high escapes the text that it is given.
          <code dangerouslySetInnerHTML={{ __html: highlight(code, { lang: language }) }} />
        ) : (
          <code>{code}</code>
        )}
      </pre>
    </div>
  );
}
