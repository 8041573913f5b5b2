'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { Button } from './button';
import { Dialog } from './dialog';

/** Each says whether it holds the page back, in which case it asks and may go on later. */
const guards = new Set<(go: () => void) => boolean>();

/** For code that leaves the page without a link: `go` runs at once, or after unsaved edits have been given up. */
export function leavePage(go: () => void) {
  if (![...guards].some((holds) => holds(go))) go();
}

/** The history entry that someone has agreed to go to. No guard asks about it again. */
let agreedEntry: string | undefined;

/** The address of the page that a click would put in this one's place, if it is one of ours. */
function destinationOf(click: MouseEvent) {
  const link = (click.target as Element).closest('a');
  if (!link || click.metaKey || click.ctrlKey || click.shiftKey || click.altKey) return undefined;
  const samePage = link.pathname === location.pathname && link.search === location.search;
  const elsewhere = link.target || link.hasAttribute('download') || link.origin !== location.origin;
  return samePage || elsewhere ? undefined : link.href;
}

/** Asks before a link, Back, a reload or closing the tab throws unsaved edits away. */
export function LeaveGuard({ unsaved }: { unsaved: () => boolean }) {
  const router = useRouter();
  const [question, setQuestion] = useState<{ go: () => void }>();
  const opener = useRef<HTMLElement>(null);
  const isUnsaved = useEffectEvent(unsaved);

  useEffect(() => {
    function holds(go: () => void, event?: Event) {
      if (!isUnsaved()) return false;
      event?.preventDefault();
      opener.current = document.activeElement as HTMLElement;
      setQuestion({ go });
      return true;
    }
    function onClick(click: MouseEvent) {
      const href = !click.defaultPrevented && destinationOf(click);
      if (href) holds(() => router.push(href), click);
    }
    function onNavigate(event: NavigateEvent) {
      const { key } = event.destination;
      if (event.navigationType !== 'traverse' || !event.cancelable || event.defaultPrevented) return;
      if (key !== agreedEntry) holds(() => navigation.traverseTo((agreedEntry = key)), event);
    }

    const mounted = new AbortController();
    const { signal } = mounted;
    agreedEntry = undefined;
    guards.add(holds);
    document.addEventListener('click', onClick, { capture: true, signal });
    addEventListener('beforeunload', (event) => isUnsaved() && event.preventDefault(), { signal });
    // Older browsers lack it, and so cannot hold Back.
    globalThis.navigation?.addEventListener('navigate', onNavigate, { signal });
    return () => {
      guards.delete(holds);
      mounted.abort();
    };
  }, [router]);

  const stay = () => {
    setQuestion(undefined);
    requestAnimationFrame(() => opener.current?.focus());
  };
  const leave = () => {
    setQuestion(undefined);
    question?.go();
  };

  // A save that was under way may end while the question is open. Nothing can be lost then.
  useEffect(() => {
    if (question && !isUnsaved()) queueMicrotask(leave);
  });

  if (!question) return null;
  return (
    <Dialog
      open
      onOpenChange={stay}
      title="Leave without saving?"
      description="Your changes on this page will be lost."
    >
      <div className="flex flex-wrap justify-end gap-2 pt-1">
        <Button onClick={stay}>Keep editing</Button>
        <Button variant="danger" onClick={leave}>
          Discard changes
        </Button>
      </div>
    </Dialog>
  );
}
