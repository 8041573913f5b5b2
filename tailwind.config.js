// Each colour is a variable in app/globals.css with a light and a dark value, so pages need no `dark:` classes.
const colours = [
  ...['canvas', 'surface', 'subtle', 'line', 'line-strong', 'ink', 'muted'],
  ...['accent', 'accent-text', 'accent-soft', 'on-accent'],
  ...['ok', 'ok-soft', 'warn', 'warn-soft', 'danger', 'danger-soft'],
];

/** @type {import('tailwindcss').Config} */
export default {
  content: ['./app/**/*.{ts,tsx}'],
  theme: {
    extend: {
      colors: Object.fromEntries(colours.map((name) => [name, `var(--${name})`])),
      fontFamily: {
        sans: ['"Inter Variable"', 'system-ui', 'sans-serif'],
        mono: ['"JetBrains Mono Variable"', 'ui-monospace', 'monospace'],
      },
      fontSize: { sm: ['0.8125rem', '1.25rem'], base: ['0.875rem', '1.375rem'] },
      boxShadow: {
        card: '0 1px 2px rgb(16 18 27 / 0.04)',
        pop: '0 12px 32px -8px rgb(16 18 27 / 0.22), 0 2px 6px rgb(16 18 27 / 0.06)',
      },
    },
  },
};
