'use client';

import { TriangleAlert } from 'lucide-react';
import { Button, EmptyState } from './_components/ui';

export default function PageError({ error, retry }: { error: Error & { digest?: string }; retry: () => void }) {
  return (
    <EmptyState
      icon={TriangleAlert}
      title="This page could not be loaded"
      className="mt-[12vh]"
      action={<Button onClick={retry}>Try again</Button>}
    >
      Something went wrong on our side.
      {error.digest && (
        <>
          {' '}
          If it keeps happening, quote <code>{error.digest}</code>, which is also in the server’s log.
        </>
      )}
    </EmptyState>
  );
}
