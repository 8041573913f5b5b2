'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { createContext, use, useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from './button';

const CloseDialog = createContext<(() => void) | null>(null);

/** Closes the dialog around the caller. Null outside one. */
export const useCloseDialog = () => use(CloseDialog);

export function Backdrop({ children }: { children: ReactNode }) {
  return (
    <Radix.Portal>
      <Radix.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-black/45 p-3 sm:pt-[12vh]">
        {children}
      </Radix.Overlay>
    </Radix.Portal>
  );
}

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  /** The content of the button that opens the dialog. Without it, pass `open` and `onOpenChange`. */
  trigger?: ReactNode;
  button?: ButtonProps;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  defaultOpen?: boolean;
  wide?: boolean;
  children: ReactNode;
}

export function Dialog({ title, description, trigger, button, wide, children, ...state }: DialogProps) {
  const [ownOpen, setOwnOpen] = useState(state.defaultOpen ?? false);
  const setOpen = (open: boolean) => {
    setOwnOpen(open);
    state.onOpenChange?.(open);
  };
  return (
    <Radix.Root open={state.open ?? ownOpen} onOpenChange={setOpen}>
      {trigger && (
        <Radix.Trigger asChild>
          <Button {...button}>{trigger}</Button>
        </Radix.Trigger>
      )}
      <Backdrop>
        <Radix.Content
          {...(!description && { 'aria-describedby': undefined })}
          // A stray click must not throw away what was typed, or a key that is shown only once.
          onInteractOutside={(event) => event.preventDefault()}
          className={clsx('popover relative mx-auto p-5', wide ? 'max-w-2xl' : 'max-w-md')}
        >
          <Radix.Title className="pr-8 text-[15px] font-semibold">{title}</Radix.Title>
          {description && (
            <Radix.Description asChild>
              <div className="mt-1 text-muted">{description}</div>
            </Radix.Description>
          )}
          <div className="mt-4 flex flex-col gap-4">
            <CloseDialog value={() => setOpen(false)}>{children}</CloseDialog>
          </div>
          <div className="absolute top-4 right-4">
            <Radix.Close asChild>
              <Button variant="ghost" size="icon" aria-label="Close">
                <X />
              </Button>
            </Radix.Close>
          </div>
        </Radix.Content>
      </Backdrop>
    </Radix.Root>
  );
}
