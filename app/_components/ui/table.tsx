import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

interface TableProps {
  label: string;
  /** The `Th`s. */
  head: ReactNode;
  /** The `Tr`s. */
  children: ReactNode;
  className?: string;
}

/** Goes in a `<Card flush>`. A link with the class `row-link` makes its whole row clickable. */
export function Table({ label, head, children, className }: TableProps) {
  return (
    <div tabIndex={0} role="group" aria-label={label} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={clsx('w-full text-left', className)}>
        <thead className="border-b bg-canvas">
          <tr>{head}</tr>
        </thead>
        <tbody className="divide-y">{children}</tbody>
      </table>
    </div>
  );
}

export function Tr({ selected, className, ...props }: ComponentProps<'tr'> & { selected?: boolean }) {
  return (
    <tr
      {...props}
      className={clsx('relative', selected ? 'bg-accent-soft' : 'has-[.row-link]:hover:bg-canvas', className)}
    />
  );
}

const FROM = { sm: 'max-sm:hidden', md: 'max-md:hidden', lg: 'max-lg:hidden', xl: 'max-xl:hidden' };

interface CellLook {
  /** Hides the cell on screens narrower than this. */
  from?: keyof typeof FROM;
  right?: boolean;
}

const cellClass = ({ from, right }: CellLook) =>
  clsx('px-2 first:pl-4 last:pr-4 sm:px-3', from && FROM[from], right && 'text-right tabular-nums');

/** `srOnly` is for a column, such as a row's actions, that needs a heading only when read aloud. */
export function Th({
  from,
  right,
  srOnly,
  children,
  ...props
}: ComponentProps<'th'> & CellLook & { srOnly?: boolean }) {
  const look = clsx(cellClass({ from, right }), 'h-8 text-xs font-medium whitespace-nowrap text-muted');
  return (
    <th scope="col" {...props} className={clsx(look, props.className)}>
      {srOnly ? <span className="sr-only">{children}</span> : children}
    </th>
  );
}

/** `fill` takes the width that the other columns leave, and cuts its text to fit. */
export function Td({ from, right, fill, className, ...props }: ComponentProps<'td'> & CellLook & { fill?: boolean }) {
  const width = fill ? 'w-full max-w-0 min-w-28 truncate *:truncate' : 'whitespace-nowrap';
  return <td {...props} className={clsx(cellClass({ from, right }), 'h-10 py-2', width, className)} />;
}
