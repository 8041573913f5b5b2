import { currentBranding } from '@/app/_lib/branding';

/** The publisher's logo, or its initial on its accent colour, and its name. */
export async function Brand({ suffix }: { suffix?: string }) {
  const { name, logoUrl } = await currentBranding();
  return (
    <span className="flex min-w-0 items-center gap-2 text-base font-semibold tracking-tight">
      {logoUrl ? (
        <img src={logoUrl} alt="" className="h-6 max-w-24 shrink-0 rounded object-contain" />
      ) : (
        <span
          aria-hidden
          className="grid size-6 shrink-0 place-items-center rounded-md bg-accent text-sm text-on-accent"
        >
          {[...name][0]}
        </span>
      )}
      <span className="flex min-w-0 flex-wrap items-baseline gap-x-2 leading-tight">
        <span className="min-w-0 wrap-anywhere">{name}</span>
        {suffix && <span className="font-normal text-muted">{suffix}</span>}
      </span>
    </span>
  );
}
