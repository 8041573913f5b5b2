import { CircleCheck, CircleMinus, CircleX, Info, TriangleAlert } from 'lucide-react';

export const TONES = {
  neutral: { text: 'text-muted', soft: 'bg-subtle', icon: CircleMinus },
  info: { text: 'text-accent-text', soft: 'bg-accent-soft', icon: Info },
  ok: { text: 'text-ok', soft: 'bg-ok-soft', icon: CircleCheck },
  warn: { text: 'text-warn', soft: 'bg-warn-soft', icon: TriangleAlert },
  danger: { text: 'text-danger', soft: 'bg-danger-soft', icon: CircleX },
};

export type Tone = keyof typeof TONES;
