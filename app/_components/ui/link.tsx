'use client';

import NextLink, { useLinkStatus } from 'next/link';
import type { ComponentProps } from 'react';

function Navigating() {
  return useLinkStatus().pending ? <span hidden data-navigating /> : null;
}

/** Every page reads the database, so prefetching a table of links would cost a request a row. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>) {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <Navigating />
    </NextLink>
  );
}
