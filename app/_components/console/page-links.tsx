import { Pager } from '@/app/_components/ui';
import { href, type SearchParams } from '@/app/_lib/url';
import type { Page } from '@/lib/operations/paging';

/** The pager of an operation's page, which keeps the filters in the address. */
export function PageLinks({ page, path, query }: { page: Page<unknown>; path: string; query: SearchParams }) {
  return (
    <Pager
      previous={page.hasPrevious && href(path, { ...query, iterator: page.prevIterator })}
      next={page.hasNext && href(path, { ...query, iterator: page.iterator })}
    />
  );
}
