import type { ReactNode } from 'react';
import { Link } from '../ui';
import { AccountMenu } from './account-menu';
import { Brand } from './brand';
import { CommandMenu } from './command-menu';
import { Nav, Sidebar, type NavGroup } from './nav';
import { ThemeMenu } from './theme-menu';

interface ShellProps {
  base: string;
  groups: NavGroup[];
  searchPlaceholder: string;
  brandSuffix?: string;
  /** Goes between the brand and the pages. */
  context?: ReactNode;
  children: ReactNode;
}

/** The frame of the portal and of the console. A page's top-level elements are stacked with even gaps. */
export function Shell({ base, groups, searchPlaceholder, brandSuffix, context, children }: ShellProps) {
  return (
    <div className="min-h-dvh from-canvas from-[14.5rem] to-surface to-[14.5rem] md:flex md:bg-linear-to-r">
      <a href="#content" className="popover fixed -top-20 left-2 px-3 py-2 focus:top-2">
        Skip to content
      </a>
      <Sidebar
        brand={
          <Link href={base} className="min-w-0">
            <Brand suffix={brandSuffix} />
          </Link>
        }
      >
        {context}
        <CommandMenu base={base} groups={groups} placeholder={searchPlaceholder} />
        <Nav base={base} groups={groups} />
        <div className="flex items-center gap-1 border-t pt-3">
          <AccountMenu />
          <ThemeMenu />
        </div>
      </Sidebar>
      <main id="content" className="mx-auto flex max-w-[88rem] min-w-0 flex-1 flex-col gap-5 px-4 py-5 md:px-8 md:py-7">
        {children}
      </main>
    </div>
  );
}
