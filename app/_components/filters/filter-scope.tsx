'use client';

import { useRouter } from 'next/navigation';
import { createContext, type ReactNode, use, useOptimistic, useTransition } from 'react';
import { href } from '@/app/_lib/url';

/** A filter as the address holds it. */
export type FilterParams = Record<string, string | undefined>;

interface Filter {
  path: string;
  /** The applied filter or, while the page loads another, that one. */
  params: FilterParams;
  /** `replace` adds no step to the browser's history. */
  change: (changes: FilterParams, options?: { replace?: boolean }) => void;
}

const Scope = createContext<Filter | null>(null);

export const useFilter = () => use(Scope)!;

interface Props {
  path: string;
  /** The filter that the page applied, without its paging. */
  applied: FilterParams;
  children: ReactNode;
}

/** Every filter control sits in one of these and shows its value from it, so none can differ from what is applied. */
export function FilterScope({ path, applied, children }: Props) {
  const router = useRouter();
  const [loading, startTransition] = useTransition();
  const [params, show] = useOptimistic(applied);
  const change: Filter['change'] = (changes, { replace } = {}) =>
    startTransition(() => {
      const changed = { ...params, ...changes };
      show(changed);
      router[replace ? 'replace' : 'push'](href(path, changed), { scroll: false });
    });
  return (
    <Scope value={{ path, params, change }}>
      {children}
      {loading && <span hidden data-navigating />}
    </Scope>
  );
}
