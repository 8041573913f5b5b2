'use client';

import { type ReactNode, use, useEffect, useImperativeHandle, useLayoutEffect, useRef, useState } from 'react';
import type { Stamps } from '@/lib/operations/edit';
import { FormState } from './form';
import { LeaveGuard } from './leave-guard';

type Values = Map<string, string[]>;

/** The values in `data` of the controls inside `box`, by name. A file counts as its name. */
function valuesOf(box: HTMLElement, data = new FormData(box.closest('form')!)): Values {
  const names = new Set([...box.querySelectorAll('[name]')].map((control) => control.getAttribute('name')!));
  const texts = (name: string) => data.getAll(name).map((value) => (value instanceof File ? value.name : value));
  return new Map([...names].map((name) => [name, texts(name)]));
}

/** From a copy that is reset, since someone may have typed before the page's scripts arrived. */
function drawnValues(box: HTMLElement) {
  const copy = box.closest('form')!.cloneNode(true) as HTMLFormElement;
  HTMLFormElement.prototype.reset.call(copy);
  return valuesOf(box, new FormData(copy));
}

function changedSince(first: Values, box: HTMLElement) {
  const now = valuesOf(box);
  const names = new Set([...first.keys(), ...now.keys()]);
  return [...names].filter((name) => JSON.stringify(first.get(name) ?? []) !== JSON.stringify(now.get(name) ?? []));
}

interface Props {
  /** Of the stored settings that the fields show. A form for a new thing has none. */
  stamps?: Stamps;
  /** The stored values that bear on these fields, where `stamps` cover more. */
  shows?: unknown;
  children: ReactNode;
}

/**
 * The fields of a `Form` whose typing must not be lost. It tells the action what was changed, and asks before the page
 * is left. The fields start afresh after a save, or when what is stored changes, but never while they hold an edit.
 */
export function Draft({ stamps, shows = stamps, children }: Props) {
  const { draft, saves } = use(FormState);
  const box = useRef<HTMLDivElement>(null);
  const first = useRef<Values>(new Map());
  const focused = useRef<string>(null);
  const stored = JSON.stringify(shows);
  const [drawn, setDrawn] = useState({ round: 0, stored, saves, stamps, children });
  const unsaved = () => changedSince(first.current, box.current!).length > 0;

  useLayoutEffect(() => {
    first.current = drawnValues(box.current!);
    if (focused.current === null) return;
    const again = box.current!.querySelector<HTMLElement>(`[name="${CSS.escape(focused.current)}"]:not([type=hidden])`);
    (again ?? box.current!.closest('form')!.querySelector<HTMLElement>('[type=submit]'))?.focus();
  }, [drawn.round]);

  useEffect(() => {
    if ((stored === drawn.stored && saves === drawn.saves) || unsaved()) return;
    const active = document.activeElement;
    focused.current = box.current!.contains(active) ? (active!.getAttribute('name') ?? '') : null;
    // eslint-disable-next-line react-hooks/set-state-in-effect -- Only the DOM knows whether the fields hold an edit.
    setDrawn({ round: drawn.round + 1, stored, saves, stamps, children });
  }, [drawn, stored, saves, stamps, children]);

  useImperativeHandle(draft, () => ({
    submit() {
      const sent = valuesOf(box.current!);
      const before = changedSince(first.current, box.current!).map((name) => [name, first.current.get(name) ?? []]);
      return {
        note: { before: Object.fromEntries(before), stamps: drawn.stamps },
        saved: () => void (first.current = sent),
      };
    },
  }));

  return (
    <>
      <div ref={box} key={drawn.round} className="flex min-w-0 flex-col gap-4">
        {stored === drawn.stored ? children : drawn.children}
      </div>
      <LeaveGuard unsaved={unsaved} />
    </>
  );
}
