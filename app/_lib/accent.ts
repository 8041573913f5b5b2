import type { CSSProperties } from 'react';
import { fillOn, readableOn, textColourOn } from '@/lib/colour';

/** The publisher may pick any colour, so it is darkened or lightened until it shows on our surfaces. */
export function accentVariables(accent: string) {
  const [light, dark] = [fillOn('#ffffff', accent), fillOn('#15161a', accent)];
  return {
    '--brand-fill-light': light,
    '--brand-fill-dark': dark,
    '--brand-contrast-light': textColourOn(light),
    '--brand-contrast-dark': textColourOn(dark),
    // Text must read on the greyest surfaces too.
    '--brand-on-light': readableOn('#e8e8ec', light),
    '--brand-on-dark': readableOn('#2a2c33', dark),
  } as CSSProperties;
}
