'use client';

import { unstable_isUnrecognizedActionError as isFromAnotherBuild } from 'next/navigation';
import { useEffect } from 'react';
import { toast } from 'sonner';
import { refreshPage } from './refresh-page';

const STALE = 'stale-page';

/** When `router.refresh()` fails, Next loads the page anew, which ends on the browser's error page. An action just fails. */
async function refresh() {
  try {
    return (await refreshPage()).ok;
  } catch (error) {
    if (isFromAnotherBuild(error)) location.reload();
    return false;
  }
}

/** Reloads the page's data while the tab is visible. It waits for each answer, so a slow server is not piled on. */
export function LiveRefresh({ everyMs = 3000 }: { everyMs?: number }) {
  useEffect(() => {
    let pending = false;
    let mounted = true;
    const timer = setInterval(async () => {
      if (pending || document.hidden || document.querySelector('[data-navigating]')) return;
      pending = true;
      const fresh = await refresh();
      pending = false;
      if (fresh) toast.dismiss(STALE);
      else if (mounted) toast.error('This page is not updating. Trying again…', { id: STALE, duration: Infinity });
    }, everyMs);
    return () => {
      mounted = false;
      clearInterval(timer);
      toast.dismiss(STALE);
    };
  }, [everyMs]);

  return null;
}
