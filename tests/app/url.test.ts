import { expect, test } from 'vitest';
import { localPath } from '@/app/_lib/url';

test('the page to open after signing in keeps its query', () => {
  expect(localPath('/portal/app_1/deliveries?status=failed&q=a%26b')).toBe(
    '/portal/app_1/deliveries?status=failed&q=a%26b',
  );
});

test.each([
  undefined,
  'https://elsewhere.example/',
  '//elsewhere.example',
  '/\\elsewhere.example',
  '/\t/elsewhere.example',
  '/.//elsewhere.example',
  'javascript:alert(1)',
])('signing in never leads to another site: %j', (target) => {
  expect(localPath(target)).toBe('/');
});
