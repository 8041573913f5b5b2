import { createContext, Script } from 'node:vm';
import { LRUCache } from 'lru-cache';
import { once } from '@/lib/once';
import type { Work } from '../slices';
import { type Automaton, buildAutomaton, occursIn } from './automaton';

export type Pattern = (text: string) => Work<boolean>;

/** Ends a check without a verdict. Its message goes to the publisher. */
export class TooCostly extends Error {}

// Sized in states. They are kept apart from the schemas, since a pattern as short as `.{9999}` has thousands.
const automata = new LRUCache<RegExp, { automaton?: Automaton }>({
  maxSize: 300_000,
  sizeCalculation: ({ automaton }) => 10 + (automaton?.size ?? 0),
});

const BACKTRACKING_MS = 10;
/** A try can also run out of time because the machine is busy. */
const BACKTRACKING_TRIES = 4;

const sandbox = once('patternSandbox', () => ({ context: createContext(), script: new Script('test()') }));

/** No linear method exists for backreferences, so JavaScript's engine gets a moment, and is then interrupted. */
function* backtrack(expression: RegExp, text: string): Work<boolean> {
  const { context, script } = sandbox();
  for (let tries = 0; tries < BACKTRACKING_TRIES; tries++) {
    yield;
    context.test = () => expression.test(text);
    try {
      return script.runInContext(context, { timeout: BACKTRACKING_MS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') break;
    }
  }
  throw new TooCostly(`The pattern "${expression.source}" of the event type's schema takes too long on this payload.`);
}

export function patternOf(expression: RegExp): Pattern {
  return function* (text) {
    let built = automata.get(expression);
    if (!built) {
      automata.set(expression, (built = { automaton: buildAutomaton(expression) }));
      yield;
    }
    return yield* built.automaton ? occursIn(built.automaton, text) : backtrack(expression, text);
  };
}

/** Unicode mode refuses needless escapes, as in `\-`, and a hyphen after a class, as in `[\w-.]`. */
const forUnicodeMode = (source: string) =>
  source.replace(/\\(?:([dsw])-|([^a-z\d])|.)/gis, (escape, named?: string, sign?: string) => {
    if (named) return `\\${named}\\x2d`;
    return sign && sign < '\x80' ? `\\x${sign.charCodeAt(0).toString(16).padStart(2, '0')}` : escape;
  });

/** Takes any pattern that JavaScript does, in Unicode mode if it can. Throws for any other. */
export function compilePattern(source: string): Pattern {
  for (const variant of [source, forUnicodeMode(source)]) {
    try {
      return patternOf(new RegExp(variant, 'u'));
    } catch {
      continue;
    }
  }
  return patternOf(new RegExp(source));
}
