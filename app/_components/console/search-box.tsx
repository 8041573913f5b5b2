import { FilterText } from '../filters/controls';
import { FilterScope } from '../filters/filter-scope';

interface Props {
  path: string;
  label: string;
  placeholder: string;
  value?: string;
  waitsForEnter?: boolean;
}

/** Puts what is typed in the address, as `q`. */
export function SearchBox({ path, value, ...text }: Props) {
  return (
    <div role="search" className="w-full max-w-md">
      <FilterScope path={path} applied={{ q: value }}>
        <FilterText name="q" {...text} />
      </FilterScope>
    </div>
  );
}
