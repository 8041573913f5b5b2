import { formatCount } from '@/app/_lib/format';
import { fieldInWords, inWords } from '@/app/_lib/words';

interface Change {
  from?: unknown;
  to?: unknown;
  secret?: boolean;
}

/** Facts whose values are names in the code. */
const NAMED = ['fields', 'kind', 'reason', 'cause', 'capabilities'];

const isEmpty = (value: unknown) =>
  value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);

function valueInWords(value: unknown): string {
  if (isEmpty(value)) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return formatCount(value);
  if (Array.isArray(value)) return value.map(valueInWords).join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function factsInWords(facts: object): string[] {
  return Object.entries(facts).flatMap(([name, value]) => {
    if (isEmpty(value)) return [];
    if (name === 'filter') return factsInWords(value);
    const shown = NAMED.includes(name) ? [value].flat().map((each) => inWords(String(each))) : value;
    return `${inWords(name)}: ${valueInWords(shown)}`;
  });
}

function Value({ value }: { value: unknown }) {
  return <span className={isEmpty(value) ? 'italic' : 'text-ink'}>{valueInWords(value)}</span>;
}

/** What an entry recorded: a line for each field that an edit changed, and one for the other facts. */
export function Detail({ detail }: { detail: unknown }) {
  const { changes = {}, ...facts } = (detail ?? {}) as { changes?: Record<string, Change> };
  return (
    <div className="text-xs text-muted">
      {Object.entries(changes).map(([name, { from, to, secret }]) => (
        <p key={name}>
          {fieldInWords(name.split('.'))} changed
          {secret ? (
            ' (secret, so not recorded)'
          ) : (
            <>
              {' '}
              from <Value value={from} /> to <Value value={to} />
            </>
          )}
        </p>
      ))}
      <p>{factsInWords(facts).join(' · ')}</p>
    </div>
  );
}
