import clsx from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { formatCount } from '@/app/_lib/format';
import { Button, ButtonLink } from './button';
import { Link } from './link';

interface TabsProps {
  label: string;
  tabs: { label: string; href: string; current: boolean; count?: number }[];
  /** `segments` is the compact look, for a choice such as a time range. */
  variant?: keyof typeof LOOKS;
}

const LOOKS = {
  line: {
    list: 'gap-5 shadow-[inset_0_-1px_var(--line)]',
    tab: 'h-9 border-b-2 border-transparent aria-[current]:border-accent-text',
  },
  segments: {
    list: 'w-fit max-w-full rounded-lg bg-subtle p-0.5',
    tab: 'h-7 rounded-md px-2.5 text-xs aria-[current]:bg-surface aria-[current]:shadow-card',
  },
};

/** Tabs are links, so that the choice lives in the URL. */
export function Tabs({ label, tabs, variant = 'line' }: TabsProps) {
  return (
    <nav aria-label={label} className={clsx('flex shrink-0 overflow-x-auto', LOOKS[variant].list)}>
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          aria-current={tab.current ? 'page' : undefined}
          className={clsx(
            'flex shrink-0 items-center gap-1.5 font-medium text-muted -outline-offset-2 hover:text-ink',
            'aria-[current]:text-ink',
            LOOKS[variant].tab,
          )}
        >
          {tab.label}
          {tab.count !== undefined && (
            <span className="rounded bg-subtle px-1.5 text-xs text-muted tabular-nums">{formatCount(tab.count)}</span>
          )}
        </Link>
      ))}
    </nav>
  );
}

/** Goes under a table, inside its card. Each prop is the address of that page, if there is one. */
export function Pager({ previous, next }: { previous?: string | null | false; next?: string | null | false }) {
  if (!previous && !next) return null;
  const steps = [
    { to: previous, label: [<ChevronLeft key="icon" className="-ml-1" />, 'Previous'] },
    { to: next, label: ['Next', <ChevronRight key="icon" className="-mr-1" />] },
  ];
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2 border-t px-4 py-2.5">
      {steps.map(({ to, label }, index) =>
        to ? (
          <ButtonLink key={index} size="sm" href={to}>
            {label}
          </ButtonLink>
        ) : (
          <Button key={index} size="sm" disabled>
            {label}
          </Button>
        ),
      )}
    </nav>
  );
}
