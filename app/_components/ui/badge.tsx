import clsx from 'clsx';
import { Clock, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './tone';

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  className?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, className, children }: BadgeProps) {
  return (
    <span
      className={clsx(
        'inline-flex h-5 max-w-full shrink-0 items-center gap-1 rounded-md px-1.5 align-middle text-xs font-medium',
        'ring-1 ring-current/15 ring-inset',
        TONES[tone].text,
        TONES[tone].soft,
        className,
      )}
    >
      {Icon && <Icon className="size-3 stroke-[2.25]" />}
      <span className="truncate">{children}</span>
    </span>
  );
}

/** A badge with its tone's icon, so that status never rests on colour alone. */
export function Status({ tone = 'neutral', icon, ...props }: BadgeProps) {
  return <Badge tone={tone} icon={icon ?? (tone === 'info' ? Clock : TONES[tone].icon)} {...props} />;
}
