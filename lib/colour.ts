// WCAG 2 contrast, for colours written as #rrggbb.

const AA = 4.5;

const channels = (colour: string) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

function luminance(colour: string) {
  const [red = 0, green = 0, blue = 0] = channels(colour)
    .map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function contrast(one: string, other: string) {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** White where it is readable. Where it is not, black always is. */
export const textColourOn = (background: string) => (contrast(background, '#ffffff') >= AA ? '#ffffff' : '#000000');

/** `colour`, moved towards white or black just far enough to be read on `background`, or to have `ratio`. */
export function readableOn(background: string, colour: string, ratio = AA) {
  const target = textColourOn(background) === '#ffffff' ? 255 : 0;
  for (let share = 0; share < 1; share += 0.02) {
    const mixed = channels(colour).map((value) => Math.round(value + (target - value) * share));
    const candidate = `#${Buffer.from(mixed).toString('hex')}`;
    if (contrast(background, candidate) >= ratio) return candidate;
  }
  return textColourOn(background);
}

/** A button's colour on `background`. One that would vanish there, as black on a dark page, becomes a strong shade. */
export function fillOn(background: string, colour: string) {
  // On a light page a shadow outlines a button, so a pale colour such as yellow still shows.
  const least = textColourOn(background) === '#ffffff' ? 2 : 1.3;
  return contrast(background, colour) >= least ? colour : readableOn(background, colour, 12);
}
