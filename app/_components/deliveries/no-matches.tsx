import { SearchX } from 'lucide-react';
import { ButtonLink, EmptyState } from '../ui';

/** A filter that matches nothing, or that was refused. */
export function NoMatches({ things, path, refusal }: { things: string; path: string; refusal?: string }) {
  return (
    <EmptyState
      icon={SearchX}
      title={refusal ? 'This filter does not work' : `No ${things} match`}
      action={<ButtonLink href={path}>Clear filters</ButtonLink>}
    >
      {refusal ?? 'Try a longer time span. A search needs the whole id, eventId or tag.'}
    </EmptyState>
  );
}
