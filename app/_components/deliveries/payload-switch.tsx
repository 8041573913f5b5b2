'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '../ui';

export function PayloadSwitch({ size, views }: { size: string; views: Record<string, ReactNode> }) {
  const names = Object.keys(views);
  const [shown, setShown] = useState(names[0]!);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center gap-1">
        <span className="mr-auto text-xs text-muted">{size}</span>
        {names.map((name) => (
          <Button
            key={name}
            size="sm"
            variant={name === shown ? 'secondary' : 'ghost'}
            aria-pressed={name === shown}
            onClick={() => setShown(name)}
          >
            {name}
          </Button>
        ))}
      </div>
      {views[shown]}
    </div>
  );
}
