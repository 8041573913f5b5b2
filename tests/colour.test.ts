import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { contrast, fillOn, readableOn, textColourOn } from '@/lib/colour';

const colour = fc.integer({ min: 0, max: 0xffffff }).map((value) => `#${value.toString(16).padStart(6, '0')}`);

test('contrast agrees with known WCAG values', () => {
  expect(contrast('#000000', '#ffffff')).toBeCloseTo(21);
  expect(contrast('#ffffff', '#767676')).toBeCloseTo(4.54, 2);
});

test('any accent colour gives readable buttons and links', () => {
  fc.assert(
    fc.property(colour, colour, (accent, background) => {
      expect(contrast(accent, textColourOn(accent))).toBeGreaterThanOrEqual(4.5);
      expect(contrast(background, readableOn(background, accent))).toBeGreaterThanOrEqual(4.5);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(readableOn('#ffffff', '#5350e0')).toBe('#5350e0');
});

test('an accent that would vanish on the page is replaced, and any other is kept', () => {
  expect(contrast('#15161a', fillOn('#15161a', '#000000'))).toBeGreaterThan(10);
  expect(contrast('#ffffff', fillOn('#ffffff', '#ffffff'))).toBeGreaterThan(10);
  expect(fillOn('#ffffff', '#000000')).toBe('#000000');
  for (const page of ['#ffffff', '#15161a']) {
    for (const accent of ['#5350e0', '#ffd400']) expect(fillOn(page, accent)).toBe(accent);
  }
});
