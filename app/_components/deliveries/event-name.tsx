import clsx from 'clsx';

/** A row's line with its event's `eventId` or, without one, its id. It wraps, since ids differ most at their ends. */
export function EventName({ id, uid, className }: { id: string; uid: string | null; className?: string }) {
  return (
    <div className={clsx('text-xs text-muted', className)}>
      <code className="line-clamp-2 break-all whitespace-normal">{uid ?? id}</code>
    </div>
  );
}
