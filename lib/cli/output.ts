// Results go to standard output. Problems and progress go to standard error.

export const output = { json: false };

/** Escapes control characters, so that text from a file or a request cannot steer the terminal. */
const printable = (text: string) =>
  text.replace(/(?![\n\t])\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

type Line = string | false | 0 | null | undefined;

/** Prints `result` under --json, and otherwise the lines. */
export function print(result: object, ...lines: Line[]) {
  console.log(printable(output.json ? JSON.stringify(result) : lines.filter(Boolean).join('\n')));
}

export function warn(text: string) {
  // On a terminal, this first wipes the progress bar.
  console.error((process.stderr.isTTY ? '\r\x1b[K' : '') + printable(text));
}

export function printFailure({ message }: Error) {
  warn(`hookwell: ${message}`);
  if (output.json) print({ error: message });
}

export const count = (number: number, noun: string) =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

/** Names each failed line as it is found, and makes the command exit with 1. */
export function lineFailures() {
  const list: { line: number; error: string }[] = [];
  function add(line: number, error: string) {
    list.push({ line, error });
    process.exitCode = 1;
    if (!output.json) warn(`Line ${line}: ${error}`);
  }
  return { list, add };
}
