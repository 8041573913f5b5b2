'use client';

import clsx from 'clsx';
import { Ellipsis } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import { createContext, use, useRef, useState, type ReactNode } from 'react';
import { ConfirmForm, type ActionProps, type Confirmation } from './action-button';
import { Button, type ButtonProps } from './button';
import { Dialog } from './dialog';
import { Link } from './link';
import { useAction } from './use-action';

type Question = ActionProps<unknown> & { confirm: Confirmation };

// Items unmount when the menu closes, so the menu runs their actions and holds their dialog.
const Choose = createContext<(choice: ActionProps<unknown>) => void>(() => {});

interface MenuProps {
  label: string;
  /** The button's content: three dots by default. */
  trigger?: ReactNode;
  button?: ButtonProps;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ label, trigger, button, align = 'end', children }: MenuProps) {
  const { run, pending } = useAction();
  const opener = useRef<HTMLButtonElement>(null);
  const [question, setQuestion] = useState<Question>();
  const choose = ({ confirm, ...choice }: ActionProps<unknown>) =>
    confirm ? setQuestion({ confirm, ...choice }) : run(choice.action, choice);
  const dismiss = () => {
    setQuestion(undefined);
    requestAnimationFrame(() => opener.current?.focus());
  };
  return (
    <>
      <Radix.Root modal={false}>
        <Radix.Trigger asChild>
          <Button
            ref={opener}
            aria-label={label}
            pending={pending}
            {...(!trigger && { variant: 'ghost', size: 'icon' })}
            {...button}
          >
            {trigger ?? <Ellipsis />}
          </Button>
        </Radix.Trigger>
        <Radix.Portal>
          <Radix.Content
            align={align}
            sideOffset={4}
            collisionPadding={8}
            className="popover max-h-(--radix-popper-available-height) max-w-80 min-w-48 overflow-y-auto rounded-lg p-1"
          >
            <Choose value={choose}>{children}</Choose>
          </Radix.Content>
        </Radix.Portal>
      </Radix.Root>
      {question && (
        <Dialog open onOpenChange={dismiss} title={question.confirm.title} description={question.confirm.description}>
          <ConfirmForm {...question} />
        </Dialog>
      )}
    </>
  );
}

interface MenuItemProps extends Partial<ActionProps<unknown>> {
  href?: string;
  onSelect?: () => void;
  danger?: boolean;
  children: ReactNode;
}

/** Give it an `href`, an `action` (with `confirm`, if it should ask first) or an `onSelect`. */
export function MenuItem({ href, onSelect, action, danger, children, ...handlers }: MenuItemProps) {
  const choose = use(Choose);
  return (
    <Radix.Item
      asChild={Boolean(href)}
      onSelect={action ? () => choose({ action, ...handlers }) : onSelect}
      className={clsx(
        'flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-subtle',
        danger ? 'text-danger' : '[&>svg]:text-muted',
      )}
    >
      {href ? <Link href={href}>{children}</Link> : children}
    </Radix.Item>
  );
}

export function MenuSeparator() {
  return <Radix.Separator className="-mx-1 my-1 border-t" />;
}
