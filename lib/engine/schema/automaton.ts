import { spend, type Work } from '../slices';

// Matches a regular expression by following all its branches at once, so the time is linear in the text, and the
// match can be paused. Linear-time libraries can do neither that nor lookaheads, which schemas often have.

/** For each lookaround, the positions in the text at which it matches. */
type Sightings = Uint8Array[];

interface State {
  /** If set, the state takes one character, which must pass. */
  takes?: (code: number) => boolean;
  /** If set, the state is passed only where this holds. */
  holds?: (text: string, at: number, sightings: Sightings) => boolean;
  /** Empty in the final state. */
  next: State[];
  /** The last round in which it was reached. */
  round: number;
}

export interface Automaton {
  start: State;
  unicode: boolean;
  /** Inner ones first. */
  lookarounds: { start: State; backwards: boolean }[];
  size: number;
}

/** A piece of a pattern. It makes its states, given the one that follows them. */
type Piece = (next: State, backwards: boolean) => State;

const MAX_SIZE = 30_000;
const MAX_LOOKAROUNDS = 32;

const SHARED_TOKENS = String.raw`\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|<[^>]+>|:)?|(?:[*+?]|\{\d+,?\d*\})\??|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|0\d|.)|.`;
const PLAIN_TOKENS = new RegExp(SHARED_TOKENS, 'gs');
const UNICODE_TOKENS = new RegExp(
  String.raw`\\[pPu]\{[^}]*\}|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|${SHARED_TOKENS}`,
  'gsu',
);
/** Backreferences, and rarities: octal escapes, a bare `\c`, and groups with flags. */
const UNSUPPORTED = /^(?:\\[1-9kc]|\\0\d|\(\?)$/;
const QUANTIFIER = /^(?:[*+?]|\{(\d+)(,?)(\d*)\})\??$/;

const isWordAt = (text: string, at: number) => /\w/.test(text.charAt(at));

const ASSERTIONS = new Map<string, State['holds']>([
  ['^', (_text, at) => at === 0],
  ['$', (text, at) => at === text.length],
  ['\\b', (text, at) => isWordAt(text, at - 1) !== isWordAt(text, at)],
  ['\\B', (text, at) => isWordAt(text, at - 1) === isWordAt(text, at)],
]);

/** JavaScript's own engine judges a single character, so that classes and escapes mean just what they do there. */
function characterTest(token: string, flags: string) {
  let expression: RegExp | undefined;
  const ascii: boolean[] = [];
  const test = (code: number) => (expression ??= new RegExp(`^${token}$`, flags)).test(String.fromCodePoint(code));
  return (code: number) => (code < 128 ? (ascii[code] ??= test(code)) : test(code));
}

function boundsOf([quantifier, least, comma, most]: RegExpExecArray): [number, number] {
  if (least) return [Number(least), comma ? Number(most || Infinity) : Number(least)];
  return [quantifier.startsWith('+') ? 1 : 0, quantifier.startsWith('?') ? 1 : Infinity];
}

/** Gives nothing for an expression that has a backreference or is too large. Of the flags it knows `i` and `u`. */
export function buildAutomaton({ source, flags, unicode }: RegExp): Automaton | undefined {
  if (source.length > MAX_SIZE) return undefined;
  const tokens = source.match(unicode ? UNICODE_TOKENS : PLAIN_TOKENS)!.reverse();
  if (tokens.some((token) => UNSUPPORTED.test(token))) return undefined;
  const tests = new Map([...new Set(tokens)].map((token) => [token, characterTest(token, flags)]));
  const lookarounds: Automaton['lookarounds'] = [];
  let size = 0;

  function state(next: State[], takes?: State['takes'], holds?: State['holds']): State {
    if (++size > MAX_SIZE) throw new RangeError();
    return { takes, holds, next, round: 0 };
  }

  function repeated(piece: Piece, [least, most]: [number, number]): Piece {
    return (next, backwards) => {
      let start = next;
      if (most === Infinity) {
        start = state([next]);
        start.next.push(piece(start, backwards));
      } else for (let count = least; count < most; count++) start = state([piece(start, backwards), next]);
      for (let count = 0; count < least; count++) start = piece(start, backwards);
      return start;
    };
  }

  function atom(token: string): Piece {
    if (ASSERTIONS.has(token)) return (next) => state([next], undefined, ASSERTIONS.get(token));
    if (!token.startsWith('(')) return (next) => state([next], tests.get(token));
    const inner = alternatives();
    if (!/[=!]$/.test(token)) return inner;
    // One pass from the text's end finds every position at which a lookahead matches.
    const backwards = !token.includes('<');
    const index = lookarounds.push({ start: inner(state([]), backwards), backwards }) - 1;
    if (index === MAX_LOOKAROUNDS) throw new RangeError();
    const wanted = Number(token.endsWith('='));
    return (next) => state([next], undefined, (_text, at, sightings) => sightings[index]![at] === wanted);
  }

  /** Reads to the end of the group. */
  function alternatives(): Piece {
    const branches: Piece[][] = [[]];
    for (let token = tokens.pop(); token && token !== ')'; token = tokens.pop()) {
      const pieces = branches.at(-1)!;
      const quantifier = QUANTIFIER.exec(token);
      if (token === '|') branches.push([]);
      else pieces.push(quantifier ? repeated(pieces.pop()!, boundsOf(quantifier)) : atom(token));
    }
    return (next, backwards) => {
      const chain = (pieces: Piece[]) => pieces.reduce((after, piece) => piece(after, backwards), next);
      return state(branches.map((pieces) => chain(backwards ? pieces : pieces.toReversed())));
    };
  }

  try {
    const start = alternatives()(state([]), false);
    return { start, unicode, lookarounds, size };
  } catch (error) {
    // Also what the stack throws when groups nest too deeply.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

let rounds = 0;

interface Pass {
  start: State;
  backwards: boolean;
  /** Gets a 1 wherever a match ends. Without it, the pass stops at the first. */
  ends?: Uint8Array;
}

function* scan(text: string, unicode: boolean, sightings: Sightings, { start, backwards, ends }: Pass): Work<boolean> {
  const anchored = !backwards && start.next.every(({ holds }) => holds === ASSERTIONS.get('^'));
  let [reached, following]: [State[], State[]] = [[], []];
  for (let at = backwards ? text.length : 0; at >= 0 && at <= text.length;) {
    if (at === 0 || !anchored) reached.push(start);
    else if (reached.length === 0) break;
    const pair = unicode ? (text.codePointAt(backwards ? at - 2 : at) ?? 0) : 0;
    const code = pair > 0xffff ? pair : text.charCodeAt(backwards ? at - 1 : at);
    const round = ++rounds;
    let steps = 0;
    for (let state = reached.pop(); state; state = reached.pop(), steps++) {
      if (state.round === round) continue;
      state.round = round;
      if (state.takes) {
        if (code >= 0 && state.takes(code)) following.push(state.next[0]!);
      } else if (state.next.length === 0) {
        if (!ends) return true;
        ends[at] = 1;
      } else if (!state.holds || state.holds(text, at, sightings)) {
        for (const next of state.next) reached.push(next);
      }
    }
    [reached, following] = [following, reached];
    at += (backwards ? -1 : 1) * (code > 0xffff ? 2 : 1);
    if (spend(steps)) yield;
  }
  return false;
}

/** Whether the expression matches anywhere in the text. */
export function* occursIn({ start, unicode, lookarounds }: Automaton, text: string): Work<boolean> {
  const sightings: Sightings = [];
  for (const lookaround of lookarounds) {
    const ends = new Uint8Array(text.length + 1);
    yield* scan(text, unicode, sightings, { ...lookaround, ends });
    sightings.push(ends);
  }
  return yield* scan(text, unicode, sightings, { start, backwards: false });
}
