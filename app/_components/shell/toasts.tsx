'use client';

import { CircleCheck, CircleX } from 'lucide-react';
import { Toaster } from 'sonner';

export function Toasts() {
  return (
    <Toaster
      icons={{ success: <CircleCheck className="text-ok" />, error: <CircleX className="text-danger" /> }}
      toastOptions={{
        unstyled: true,
        // Clicks pass through, so that a toast never blocks the button under it.
        className: 'popover pointer-events-none flex w-full items-center gap-2.5 px-4 py-3 font-sans font-medium',
      }}
    />
  );
}
