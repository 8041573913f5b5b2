'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useTransition } from 'react';

/** Reloads the page's data while the tab is visible. It waits for each answer, so a slow server is not piled on. */
export function LiveRefresh({ everyMs = 3000 }: { everyMs?: number }) {
  const router = useRouter();
  const [pending, startTransition] = useTransition();

  useEffect(() => {
    if (pending) return;
    const timer = setInterval(() => {
      // Next answers a failed refresh with a full page load, which offline would end on the browser's error page.
      const idle = navigator.onLine && !document.hidden && !document.querySelector('[data-navigating]');
      if (idle) startTransition(() => router.refresh());
    }, everyMs);
    return () => clearInterval(timer);
  }, [router, pending, everyMs]);

  return null;
}
