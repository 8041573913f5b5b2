import type { CSSProperties } from 'react';
import { readableOn, textColourOn } from '@/lib/colour';

/** The publisher may pick any colour, so text in it is darkened or lightened until it reads on our greyest surfaces. */
export const accentVariables = (accent: string) =>
  ({
    '--brand': accent,
    '--brand-contrast': textColourOn(accent),
    '--brand-on-light': readableOn('#e8e8ec', accent),
    '--brand-on-dark': readableOn('#2a2c33', accent),
  }) as CSSProperties;
