'use client';

import { useEffect, useState } from 'react';
import { Button, Loading, Notice } from '@/app/_components/ui';
import { enterPortal } from './actions';

/** The token is in the fragment, which reaches no server's log. Replacing the page takes it out of the history. */
export function Enter() {
  const [failed, setFailed] = useState(false);

  useEffect(() => {
    const token = new URLSearchParams(location.hash.slice(1)).get('key') ?? '';
    enterPortal(token, window.top !== window).then(
      (result) => (result.ok ? location.replace(result.data) : setFailed(true)),
      () => setFailed(true),
    );
  }, []);

  if (!failed) return <Loading rows={2} />;
  return (
    <Notice tone="danger" action={<Button onClick={() => location.reload()}>Try again</Button>}>
      The server could not open the portal.
    </Notice>
  );
}
