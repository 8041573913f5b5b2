import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

// A folder may import from its own row and from the rows below it.
const layers = [
  ['lib/cli'],
  ['lib/server'],
  ['app'],
  ['lib/api'],
  ['lib/worker'],
  ['lib/operations'],
  ['lib/engine'],
  ['lib/access', 'lib/audit', 'lib/mail', 'lib/outbound'],
  ['lib/db', 'lib/signing'],
];

const restrict = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

const above = (row) => ({
  regex: `^(@/|(\\.\\./)+)(${layers.slice(0, row).flat().join('|')})(/|$)`,
  message: 'Imports point down the layers in eslint.config.js, never up.',
});

export default defineConfig(
  globalIgnores(['.next', 'dist', '.bench', 'lib/db/generated', 'next-env.d.ts', 'test-results', '.hookwell*']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  { files: ['app/**/*.{ts,tsx}'], ...reactHooks.configs.flat.recommended },
  layers.slice(1).map((folders, row) =>
    restrict(
      folders.map((folder) => `${folder}/**`),
      above(row + 1),
    ),
  ),
  restrict(['lib/*.ts'], above(layers.length - 1)),
  restrict(['app/**'], above(2), { regex: '^(pg$|@/lib/db/)', message: 'Pages call operations; they hold no SQL.' }),
  restrict(['lib/signing/**'], {
    regex: '^(?!\\./|node:crypto$)',
    message: 'lib/signing also ships to receivers, so it imports only node:crypto.',
  }),
);
