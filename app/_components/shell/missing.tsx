import { SearchX } from 'lucide-react';
import { EmptyState } from '../ui';

export function Missing() {
  return (
    <EmptyState icon={SearchX} title="Not found" className="mt-[12vh]">
      There is nothing at this address. It may have been deleted, or you may not have access to it.
    </EmptyState>
  );
}
