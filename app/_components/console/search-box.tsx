import { Search } from 'lucide-react';
import NextForm from 'next/form';
import { Input } from '@/app/_components/ui';

interface Props {
  path: string;
  label: string;
  placeholder: string;
  value?: string;
}

/** Puts what is typed in the address, as `q`. */
export function SearchBox({ path, label, placeholder, value }: Props) {
  return (
    <NextForm action={path} prefetch={false} role="search" className="relative w-full max-w-md">
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <Input
        key={value}
        type="search"
        name="q"
        aria-label={label}
        placeholder={placeholder}
        defaultValue={value}
        maxLength={256}
        className="pl-8!"
      />
    </NextForm>
  );
}
