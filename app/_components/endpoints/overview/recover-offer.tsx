'use client';

import { type ComponentProps, useEffect, useState } from 'react';
import { RecoverDialog } from '@/app/_components/recoveries/recover-dialog';
import { useHydrated } from '@/app/_components/ui/use-hydrated';
import { forgetParameter } from '@/app/_lib/forget-parameter';

interface Props extends ComponentProps<typeof RecoverDialog> {
  /** Whether the address has `?recover=1`, as it does after enabling. */
  asked: boolean;
  /** Whether there is anything to recover. */
  behind: boolean;
  hidden: boolean;
}

/** Opens the dialog at the moment that it is asked for, if there is anything to recover then, and never later. */
export function RecoverOffer({ asked, behind, hidden, ...dialog }: Props) {
  const [offer, setOffer] = useState({ asked, open: asked && behind, times: 0 });
  if (offer.asked !== asked) setOffer({ asked, open: asked && behind, times: offer.times + Number(asked) });

  // Next follows changes of the address only once it has hydrated.
  const hydrated = useHydrated();
  useEffect(() => {
    if (asked && hydrated) forgetParameter('recover');
  }, [asked, hydrated]);

  return hidden ? null : <RecoverDialog key={offer.times} defaultOpen={offer.open} {...dialog} />;
}
