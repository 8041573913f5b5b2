import { spend, STEPS_A_PAUSE, type Work } from '../slices';
import { TooCostly } from './pattern';

/** Why a value does not fit: a message, or the misfit of the member or item `at`. */
export type Misfit = string | { at: string | number; misfit: Misfit };

export type Verdict = Misfit | undefined;

/** It yields another judging to get that one's verdict, or nothing where it can be paused. */
export type Judging = Generator<Judging | undefined, Verdict, Verdict>;

/** One keyword of a schema, compiled. */
export type Rule = (value: unknown, visit: Visit) => Verdict | Judging;

/** The schemas that `$dynamicRef` and `$recursiveRef` lead to, by anchor. */
export type Anchors = ReadonlyMap<string, Schema>;

export interface Schema {
  rules: Rule[];
  /** Whether a reference leads here. Only then can one value meet this schema twice. */
  shared: boolean;
  /** Whether it has `unevaluatedProperties` or `unevaluatedItems`. */
  tracks: boolean;
  /** Those of the resource that it is part of. */
  anchors?: Anchors;
}

/** One value being judged by one schema. */
export interface Visit {
  schema: Schema;
  /** The visit of the same value that led here, as by `allOf` or `$ref`. */
  outer?: Visit;
  /** How many outer visits there are. */
  depth: number;
  anchors?: Anchors;
  /** The members or items that some keyword has judged, if a schema asks. */
  evaluated?: Set<string | number>;
  /** Whether the verdict rests on that of an outer visit, which is still open. */
  provisional: boolean;
  run: Run;
}

interface Run {
  visits: number;
  /** Verdicts of shared schemas. Without them, nested references would take exponential time. */
  known: Map<Schema, Map<unknown, Pick<Visit, 'anchors' | 'evaluated'> & { verdict: Verdict }>>;
  knownCount: number;
}

/** A verdict that took fewer visits is cheaper to reach again than to keep. */
const WORTH_KEEPING = 16;
const MAX_KNOWN = 100_000;
/** Bounds the memory of judgings that wait for inner ones. */
const MAX_OPEN = 100_000;

/** The outermost schema with an anchor keeps it. */
function withAnchors(outer: Anchors | undefined, inner: Anchors | undefined) {
  if (!outer || !inner || outer === inner) return outer ?? inner;
  return [...inner.keys()].every((name) => outer.has(name)) ? outer : new Map([...inner, ...outer]);
}

/**
 * A parent may have `oneOf` its children while each child has `allOf` its parent. The specification leaves such a
 * cycle undefined. Its authors mean that each schema applies once, so the way back adds nothing.
 */
function closesCycle(schema: Schema, outer: Visit | undefined) {
  let first = outer;
  while (first && first.schema !== schema) first = first.outer;
  if (first) for (let visit = outer!; visit !== first; visit = visit.outer!) visit.provisional = true;
  return first !== undefined;
}

function remember({ schema, run, anchors, evaluated }: Visit, value: unknown, verdict: Verdict) {
  if (++run.knownCount % MAX_KNOWN === 0) run.known.clear();
  run.known.set(schema, (run.known.get(schema) ?? new Map()).set(value, { anchors, evaluated, verdict }));
}

function* judge(schema: Schema, value: unknown, from: Pick<Visit, 'run' | 'anchors'>, outer?: Visit): Judging {
  const { run } = from;
  const began = run.visits++;
  const depth = outer ? outer.depth + 1 : 0;
  if (spend(4 + schema.rules.length + (depth >> 3))) yield;
  if (schema.shared && closesCycle(schema, outer)) return undefined;
  const anchors = withAnchors(from.anchors, schema.anchors);
  let evaluated = schema.tracks || outer?.evaluated ? new Set<string | number>() : undefined;
  let verdict: Verdict;

  const known = schema.shared ? run.known.get(schema)?.get(value) : undefined;
  if (known && known.anchors === anchors && (known.evaluated || !evaluated)) ({ verdict, evaluated } = known);
  else {
    const visit = { schema, outer, depth, anchors, evaluated, provisional: false, run };
    for (const rule of schema.rules) {
      const result = rule(value, visit);
      verdict = typeof result === 'object' && 'next' in result ? yield result : result;
      if (verdict) break;
    }
    if (schema.shared && !visit.provisional && run.visits - began > WORTH_KEEPING) remember(visit, value, verdict);
  }

  if (!verdict && outer?.evaluated) {
    for (const key of evaluated!) {
      outer.evaluated.add(key);
      if (spend(1)) yield;
    }
  }
  return verdict;
}

/** Judges the visit's own value by another schema. */
export const judgeAlso = (schema: Schema, value: unknown, visit: Visit) => judge(schema, value, visit, visit);

/** Judges a member, an item or a name of the visit's value. */
export const judgePart = (schema: Schema, part: unknown, visit: Visit) => judge(schema, part, visit);

/** It keeps a stack of its own, so that no depth of schema or payload overflows the call stack. */
export function* verdictOf(schema: Schema, value: unknown, maxSteps = Infinity): Work<Verdict> {
  const open = [judge(schema, value, { run: { visits: 0, known: new Map(), knownCount: 0 } })];
  let verdict: Verdict;
  let steps = 0;
  while (open.length > 0) {
    const step = open[open.length - 1]!.next(verdict);
    verdict = step.done ? step.value : undefined;
    if (step.done) open.pop();
    else if (step.value) open.push(step.value);
    else if ((steps += STEPS_A_PAUSE) <= maxSteps && open.length <= MAX_OPEN) yield;
    else throw new TooCostly("The event type's schema takes too long on this payload. Simplify the schema.");
  }
  return verdict;
}
