'use client';

import { type ComponentProps, useState } from 'react';
import { RecoverDialog } from '@/app/_components/recoveries/recover-dialog';

/** Opens afresh each time that `offered` turns true, as it does on enabling, and otherwise keeps its progress. */
export function RecoverOffer({ offered, ...dialog }: ComponentProps<typeof RecoverDialog> & { offered: boolean }) {
  const [seen, setSeen] = useState({ offered, times: 0 });
  if (seen.offered !== offered) setSeen({ offered, times: seen.times + Number(offered) });
  return <RecoverDialog key={seen.times} defaultOpen={offered} {...dialog} />;
}
