import { KeyRound, Link2, LogOut } from 'lucide-react';
import { signedInActor } from '@/app/_lib/actor';
import { Menu, MenuItem } from '../ui';
import { signOut } from './sign-out';

export async function AccountMenu() {
  const actor = await signedInActor();
  const byLink = actor.kind === 'portal';
  const label = byLink ? 'Portal link' : actor.label;
  return (
    <Menu
      label={`Account: ${label}`}
      align="start"
      button={{ variant: 'ghost', className: 'min-w-0 flex-1 justify-start! gap-2! px-1.5! font-normal!' }}
      trigger={
        <>
          {/* The initial is drawn by CSS, so that it is no part of the button's text. */}
          <span
            data-initial={byLink ? undefined : label[0]}
            className="grid size-5 shrink-0 place-items-center rounded-full bg-line text-[11px] font-semibold text-ink uppercase data-initial:before:content-[attr(data-initial)]"
          >
            {byLink && <Link2 className="size-3" />}
          </span>
          <span className="truncate">{label}</span>
        </>
      }
    >
      {!byLink && (
        <MenuItem href="/account">
          <KeyRound />
          Change password
        </MenuItem>
      )}
      <MenuItem action={signOut}>
        <LogOut />
        Sign out
      </MenuItem>
    </Menu>
  );
}
