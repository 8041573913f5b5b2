import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CAUSES, causeLabel, explain } from '@/lib/outbound/causes';

test('each cause has an explanation of its own, and is in the manual', () => {
  expect(new Set(CAUSES.map((cause) => explain({ cause }).what)).size).toBe(CAUSES.length);
  const manual = readFileSync('docs/addresses.md', 'utf8');
  for (const cause of CAUSES) expect(manual).toMatch(new RegExp(`\`${cause}\` +\\| ${causeLabel(cause)} `));
});

test('an explanation gives the evidence', () => {
  expect(explain({ cause: 'redirect', statusCode: 301, detail: '/new' }).what).toBe(
    'The endpoint answered with a redirect to /new (HTTP 301).',
  );
  expect(explain({ cause: 'blocked', statusCode: 0, detail: '10.0.0.5' })).toEqual({
    what: 'Nothing was sent, because the host has a private or reserved address.',
    advice: expect.stringContaining('ALLOWED_SUBNETS'),
  });
  expect(explain({ cause: 'unauthorized', statusCode: 401, detail: null }).advice).toContain('Is the secret current?');
  expect(explain({ cause: 'timeout', statusCode: 0, detail: 'connect' }).what).toContain('accept the connection');
});
