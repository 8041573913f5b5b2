'use client';

import clsx from 'clsx';
import {
  createContext,
  startTransition,
  use,
  useEffect,
  useRef,
  useState,
  type ReactNode,
  type Ref,
  type SyntheticEvent,
} from 'react';
import type { ActionResult, DraftNote } from '@/app/_lib/action-result';
import { inWords } from '@/app/_lib/words';
import type { Resolution } from '@/lib/operations/edit';
import { Button, type ButtonProps } from './button';
import { useCloseDialog } from './dialog';
import { Notice } from './states';
import { useAction, type Refusal } from './use-action';

interface Problem extends Pick<Refusal, 'fields' | 'conflict'> {
  banner?: string;
  values: FormData;
}

/** What a `Draft` gives the form around it. */
interface DraftHandle {
  submit(): { note: DraftNote; saved(): void };
}

interface State {
  pending: boolean;
  problem?: Problem;
  /** How often the draft has been saved. */
  saves: number;
  draft?: Ref<DraftHandle>;
}

export const FormState = createContext<State>({ pending: false, saves: 0 });

/** An error at `headers.0.name` belongs to a field of that name, and also to one called `headers`. */
const belongsTo = (path: string, name: string) => path === name || path.startsWith(`${name}.`);

export function useFieldError(name: string) {
  const { problem } = use(FormState);
  const error = Object.entries(problem?.fields ?? {}).find(([path]) => belongsTo(path, name))?.[1];
  // The notice above the form gives the details of a conflict.
  return error && problem?.conflict ? 'Someone else changed this too.' : error;
}

/** A field's error, with the value that was refused. */
export function useRefused(name: string) {
  return { error: useFieldError(name), value: String(use(FormState).problem?.values.get(name) ?? '') };
}

/** Unfolds the sections that hold an error, and goes to the first. */
function showProblem(form: HTMLFormElement) {
  for (const section of form.querySelectorAll<HTMLDetailsElement>('details:has([role=alert])')) section.open = true;
  const field = form.querySelector<HTMLElement>('[aria-invalid=true], [data-conflict]');
  field?.focus();
  (field ?? form.querySelector('[role=alert]'))?.scrollIntoView({ block: 'center' });
}

function Conflict({ resolve }: { resolve: (keep: Resolution['keep']) => void }) {
  const { pending, problem } = use(FormState);
  const button = (keep: Resolution['keep'], label: string) => (
    <Button size="sm" pending={pending} onClick={() => resolve(keep)}>
      {label}
    </Button>
  );
  const choices = (
    <>
      {button('theirs', 'Keep theirs')}
      {button('mine', 'Use mine')}
    </>
  );
  return (
    <div role="alert" data-conflict tabIndex={-1} className="col-span-full w-full rounded-lg">
      <Notice tone="warn" title="This was changed while you were editing" action={choices}>
        {Object.entries(problem!.fields)
          .toReversed()
          .map(([path, message]) => {
            const [field, entry] = path.split(/\.(.*)/s);
            return (
              <p key={path} className="wrap-anywhere">
                {inWords(field!)}
                {entry && ` (${entry})`}: {message}
              </p>
            );
          })}
        <p className="text-muted">Nothing is saved yet. Either choice also saves your other changes.</p>
      </Notice>
    </div>
  );
}

interface FormProps<Data> {
  action: (form: FormData) => Promise<ActionResult<Data>>;
  /** The toast, unless the action gives its own. */
  success?: string;
  /** Empties the fields after a success. */
  reset?: boolean;
  /** A form in a dialog closes it after a success, unless this is set. */
  keepOpen?: boolean;
  onSuccess?: (data: Data) => void;
  /** Replaces the default layout, a column of fields. */
  className?: string;
  children: ReactNode;
}

export function Form<Data>({ action, success, reset, keepOpen, onSuccess, className, children }: FormProps<Data>) {
  const { run, pending } = useAction();
  const closeDialog = useCloseDialog();
  const element = useRef<HTMLFormElement>(null);
  const draft = useRef<DraftHandle>(null);
  const [problem, setProblem] = useState<Problem>();
  const [saves, setSaves] = useState(0);

  useEffect(() => {
    if (problem) showProblem(element.current!);
  }, [problem]);

  function send(submitter: HTMLElement | null, resolution?: Resolution) {
    if (pending) return;
    const form = element.current!;
    const values = new FormData(form, submitter);
    // A button with a name of its own, such as Try it, does not save.
    const edit = submitter?.hasAttribute('name') ? undefined : draft.current?.submit();
    if (edit) values.set('draft', JSON.stringify({ ...edit.note, resolution }));
    run(() => action(values), {
      success,
      onSuccess(data) {
        setProblem(undefined);
        edit?.saved();
        // As a transition, it waits for the refreshed page, so the old values never show again.
        if (edit) startTransition(() => setSaves((count) => count + 1));
        if (reset) form.reset();
        if (!keepOpen) closeDialog?.();
        onSuccess?.(data);
      },
      onRefusal({ error, fields, conflict }) {
        const names = [...form.querySelectorAll<HTMLElement>('[data-field]')].map((field) => field.dataset.field!);
        const paths = Object.keys(fields);
        const allMarked = paths.length && paths.every((path) => names.some((name) => belongsTo(path, name)));
        setProblem({ fields, conflict, values, banner: allMarked || conflict ? undefined : error });
      },
    });
  }

  // React's own `action` prop would empty the fields after a refusal too.
  function submit(event: SyntheticEvent<HTMLFormElement, SubmitEvent>) {
    event.preventDefault();
    // React bubbles a dialog's submit to a form around its trigger.
    event.stopPropagation();
    send(event.nativeEvent.submitter);
  }

  const stamps = problem?.conflict;
  return (
    <form ref={element} method="post" noValidate onSubmit={submit} className={className ?? 'flex flex-col gap-4'}>
      {problem?.banner && (
        <div role="alert" className="col-span-full w-full">
          <Notice tone="danger">{problem.banner}</Notice>
        </div>
      )}
      <FormState value={{ pending, problem, saves, draft }}>
        {stamps && <Conflict resolve={(keep) => send(null, { keep, stamps })} />}
        {children}
      </FormState>
    </form>
  );
}

export function Submit(props: ButtonProps) {
  return <Button type="submit" variant="primary" pending={use(FormState).pending} {...props} />;
}

/** The row of buttons that ends a form. In a dialog it adds Cancel. */
export function FormActions({ children }: { children: ReactNode }) {
  const closeDialog = useCloseDialog();
  return (
    <div className={clsx('flex flex-wrap items-center gap-2', closeDialog && 'justify-end pt-1')}>
      {closeDialog && <Button onClick={closeDialog}>Cancel</Button>}
      {children}
    </div>
  );
}
