'use client';

import clsx from 'clsx';
import { Search, X } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { Button, Input, Select } from '../ui';
import { useHydrated } from '../ui/use-hydrated';
import { useFilter } from './filter-scope';

const TYPING_PAUSE_MS = 400;

interface ControlProps {
  /** The parameter in the address. */
  name: string;
  label: string;
  className?: string;
}

interface TextProps extends ControlProps {
  placeholder?: string;
  /** A parameter that means nothing once this one changes. */
  clears?: string;
  /** For a search that may leave the page, which half a word must not start. */
  waitsForEnter?: boolean;
}

/** Applies its text on Enter, on leaving the box, and when typing pauses. */
export function FilterText({ name, label, placeholder = label, clears, waitsForEnter, className }: TextProps) {
  const hydrated = useHydrated();
  const { params, change } = useFilter();
  const applied = params[name] ?? '';
  const [typed, setTyped] = useState({ text: '', waiting: false });
  // Applying trims the text, which must not take away a space that was just typed.
  const shown = typed.waiting || typed.text.trim() === applied ? typed.text : applied;
  const appliedAtPause = useRef<string>(undefined);

  function apply(atPause = false) {
    const value = shown.trim();
    // Back undoes a whole text, however often its typing paused.
    const replace = appliedAtPause.current === new URLSearchParams(location.search).get(name);
    appliedAtPause.current = atPause ? value : undefined;
    setTyped({ text: shown, waiting: false });
    if (value !== applied) change({ [name]: value || undefined, ...(clears && { [clears]: undefined }) }, { replace });
  }

  const onPause = useEffectEvent(() => apply(true));
  useEffect(() => {
    if (!typed.waiting || waitsForEnter) return;
    const timer = setTimeout(() => onPause(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, waitsForEnter]);

  return (
    <form
      className={clsx('relative', className)}
      onSubmit={(event) => {
        event.preventDefault();
        apply();
      }}
    >
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted" />
      <Input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        value={shown}
        disabled={!hydrated}
        maxLength={256}
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        className="pl-8"
        onChange={({ target }) => setTyped({ text: target.value, waiting: true })}
        onBlur={() => waitsForEnter || apply()}
      />
    </form>
  );
}

/** Each option is a value and, if that is not for reading, its text. */
export function FilterChoice({ name, label, options, className }: ControlProps & { options: string[][] }) {
  const hydrated = useHydrated();
  const { params, change } = useFilter();
  const value = params[name] ?? '';
  // A link can name a value that is no longer on offer, such as a deleted endpoint.
  const all = !value || options.some(([option]) => option === value) ? options : [[value], ...options];
  return (
    <Select
      aria-label={label}
      value={value}
      disabled={!hydrated}
      autoComplete="off"
      className={className}
      onChange={({ target }) => change({ [name]: target.value || undefined })}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {all.map(([option, text = option]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </Select>
  );
}

/** Shows a parameter that only links set, and removes it. */
export function FilterChip({ name, label }: Omit<ControlProps, 'className'>) {
  const { params, change } = useFilter();
  if (!params[name]) return null;
  const text = `${label}: ${params[name]}`;
  return (
    <Button aria-label={`Remove filter ${text}`} className="max-w-full" onClick={() => change({ [name]: undefined })}>
      <span className="truncate">{text}</span>
      <X className="size-3.5 text-muted" />
    </Button>
  );
}
