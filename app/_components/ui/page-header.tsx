import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Clamp } from './clamp';
import { Link } from './link';

interface PageHeaderProps {
  title: ReactNode;
  /** Shown beside the title. */
  status?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
}

export function PageHeader({ title, status, description, actions, back }: PageHeaderProps) {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-64">
        {back && (
          <Link href={back.href} className="mb-1 -ml-1 inline-flex h-6 items-center gap-0.5 text-muted hover:text-ink">
            <ChevronLeft />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <Clamp lines={2}>
            <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          </Clamp>
          {status}
        </div>
        {description && <div className="mt-1 max-w-2xl text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}
