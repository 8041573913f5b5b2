import clsx from 'clsx';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-card hover:shadow-[inset_0_0_0_1px_rgb(0_0_0/0.3)]',
  secondary: 'border border-line-strong bg-surface text-ink shadow-card hover:bg-subtle',
  ghost: 'text-muted hover:bg-subtle hover:text-ink',
  danger: 'border border-danger/35 bg-surface text-danger shadow-card hover:bg-danger-soft',
};

const SIZES = { md: 'h-8 px-3', sm: 'h-7 px-2.5 text-xs', lg: 'h-9 px-4', icon: 'size-7' };

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

export const buttonClass = ({ variant = 'secondary', size = 'md', className }: ButtonLook = {}) =>
  clsx(
    'relative inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap',
    VARIANTS[variant],
    SIZES[size],
    className,
  );
