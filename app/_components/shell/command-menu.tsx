'use client';

import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { Dialog as Radix } from 'radix-ui';
import { useEffect, useState } from 'react';
import { href } from '@/app/_lib/url';
import { Button, leavePage } from '../ui';
import { Backdrop } from '../ui/dialog';
import { pageHref, type NavGroup } from './nav';

interface CommandMenuProps {
  base: string;
  groups: NavGroup[];
  placeholder: string;
}

function Commands({ base, groups, placeholder, go }: CommandMenuProps & { go: (to: string) => void }) {
  const [typed, setTyped] = useState('');
  const query = typed.trim();
  const choices = groups
    .flatMap((group) => group.pages)
    .filter(({ label }) => label.toLowerCase().includes(query.toLowerCase()))
    .map(({ path, label, icon }) => ({ to: pageHref(base, path), label, icon }));
  if (query)
    choices.push({ to: href(`${base}/search`, { q: query }), label: `Search for “${query}”`, icon: <Search /> });
  return (
    <Command label="Search" shouldFilter={false} vimBindings={false} loop>
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          placeholder={placeholder}
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted max-sm:text-[16px]"
        />
      </div>
      <Command.List className="p-1.5">
        {choices.map(({ to, label, icon }) => (
          <Command.Item
            key={to}
            value={to}
            onSelect={() => go(to)}
            className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-subtle [&>svg]:text-muted"
          >
            {icon}
            <span className="truncate">{label}</span>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}

export function CommandMenu(props: CommandMenuProps) {
  const router = useRouter();
  const [open, setOpen] = useState(false);

  useEffect(() => {
    function toggle(event: KeyboardEvent) {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen((open) => !open);
    }
    document.addEventListener('keydown', toggle);
    return () => document.removeEventListener('keydown', toggle);
  }, []);

  function go(to: string) {
    setOpen(false);
    leavePage(() => router.push(to));
  }

  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild>
        <Button aria-keyshortcuts="Meta+K Control+K" className="gap-2.5! border-line! px-2! font-normal! text-muted!">
          <Search />
          <span className="flex-1 text-left">Jump to…</span>
          <kbd aria-hidden className="rounded border bg-canvas px-1 font-sans text-[11px] leading-4 max-md:hidden">
            ⌘K
          </kbd>
        </Button>
      </Radix.Trigger>
      <Backdrop>
        <Radix.Content aria-describedby={undefined} className="popover mx-auto max-w-xl">
          <Radix.Title className="sr-only">Jump to a page, or search</Radix.Title>
          <Commands {...props} go={go} />
        </Radix.Content>
      </Backdrop>
    </Radix.Root>
  );
}
