'use client';

import clsx from 'clsx';
import { Menu as MenuIcon, X } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { Button, Link } from '../ui';

export interface NavGroup {
  title?: string;
  /** `path` is below the shell's base; the empty one is its first page. */
  pages: { path: string; label: string; icon: ReactNode }[];
}

export const pageHref = (base: string, path: string) => (path ? `${base}/${path}` : base);

export function Nav({ base, groups }: { base: string; groups: NavGroup[] }) {
  const section = usePathname().split('/')[base.split('/').length] ?? '';
  return (
    <nav aria-label="Main" className="-m-1 flex flex-1 flex-col gap-4 overflow-y-auto p-1">
      {groups.map(({ title, pages }, index) => (
        <div key={index} className="flex flex-col gap-px">
          {title && <p className="mb-1 px-2 text-xs font-medium text-muted">{title}</p>}
          {pages.map(({ path, label, icon }) => (
            <Link
              key={path}
              href={pageHref(base, path)}
              aria-current={path === section ? 'page' : undefined}
              className={clsx(
                'flex h-9 items-center gap-2.5 rounded-md px-2 font-medium md:h-7.5',
                path === section ? 'bg-accent-soft text-accent-text' : 'hover:bg-subtle [&>svg]:text-muted',
              )}
            >
              {icon}
              {label}
            </Link>
          ))}
        </div>
      ))}
    </nav>
  );
}

/** A column on a wide screen; on a phone, a bar whose button unfolds the rest. */
export function Sidebar({ brand, children }: { brand: ReactNode; children: ReactNode }) {
  const pathname = usePathname();
  const [openOn, setOpenOn] = useState<string>();
  if (openOn && openOn !== pathname) setOpenOn(undefined);
  const open = Boolean(openOn);
  return (
    <aside className="sticky top-0 z-30 flex max-h-dvh shrink-0 flex-col bg-canvas max-md:border-b md:h-dvh md:w-58 md:border-r">
      <div className="flex min-h-13 shrink-0 items-center justify-between gap-2 px-4 py-2">
        {brand}
        <Button
          variant="ghost"
          size="icon"
          className="size-9 md:hidden"
          aria-label="Menu"
          aria-expanded={open}
          onClick={() => setOpenOn(open ? undefined : pathname)}
        >
          {open ? <X className="size-5" /> : <MenuIcon className="size-5" />}
        </Button>
      </div>
      <div className={clsx('flex min-h-0 flex-1 flex-col gap-3 px-3 pb-3', !open && 'max-md:hidden')}>{children}</div>
    </aside>
  );
}
