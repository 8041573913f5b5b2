import { ArrowLeft } from 'lucide-react';
import { currentPerson } from '@/app/_lib/actor';

/** The way back for someone who is signed in and has opened a portal link. The link itself stays valid. */
export async function OwnAccount({ subscriberId }: { subscriberId: string }) {
  const person = await currentPerson();
  if (!person) return null;
  const staff = person.kind === 'admin';
  return (
    <div className="rounded-md border bg-surface text-xs shadow-card">
      <p className="px-2.5 py-1.5 wrap-anywhere text-muted">You are also signed in as {person.label}.</p>
      {/* With a referrer, the proxy would keep the tab on the link. The console cannot be shown in a frame. */}
      <a
        href={staff ? `/admin/subscribers/${subscriberId}` : `/?to=/portal/${subscriberId}`}
        rel="noreferrer"
        target="_top"
        className="flex h-8 items-center gap-1.5 border-t px-2.5 font-medium text-accent-text"
      >
        <ArrowLeft className="size-3.5" />
        {staff ? 'Back to the console' : 'Back to your account'}
      </a>
    </div>
  );
}
