import { expect, test } from 'vitest';
import { checkUrl } from '@/lib/outbound/url';

const strict = { allowedSubnets: [], allowHttp: false };
const loopback = { allowedSubnets: ['127.0.0.0/8'], allowHttp: false };

test.each([
  [' https://example.com/in\n', 'https://example.com/in'],
  ['\uFEFFHTTPS://Example.COM:443/In#top\r\n', 'https://example.com/In'],
  ['https://example.com:8443?k=a%2Fb&k=2', 'https://example.com:8443/?k=a%2Fb&k=2'],
  ['https://my_hooks.example.com./a b', 'https://my_hooks.example.com./a%20b'],
  ['https://bücher.example', 'https://xn--bcher-kva.example/'],
  ['https://[2606:4700::1111]/in', 'https://[2606:4700::1111]/in'],
])('%j is saved as %s', (typed, url) => {
  expect(checkUrl(typed, strict)).toEqual({ url, credentials: null });
});

test.each([
  ['ops:p%40ss', 'ops', 'p@ss'],
  ['ops:100%', 'ops', '100%'],
  ['ops:grüße', 'ops', 'grüße'],
  ['token', 'token', ''],
])('the credentials %s are taken out and decoded', (typed, username, password) => {
  expect(checkUrl(`https://${typed}@example.com/in`, strict)).toEqual({
    url: 'https://example.com/in',
    credentials: { username, password },
  });
});

test.each([
  [' ', 'Enter a URL'],
  ['example.com/in', 'https://'],
  ['example.com:8443/in', 'https://'],
  ['file:///etc/hosts', 'https://'],
  ['https://https://example.com', 'twice'],
  ['https://example.com/a\nhttps://example.com/b', 'line break'],
  ['https://example.com/\0', 'control character'],
  ['https://', 'not valid'],
  ['https://example..com', 'not valid'],
  ['https://example.com:0', 'not valid'],
  ['https://example.com:99999', 'not valid'],
  ['https://a%3Ab:c@example.com', 'colon'],
  [`https://example.com/${'ü'.repeat(400)}`, 'longer than 2048'],
  ['http://example.com', 'ALLOW_HTTP'],
  ['http://8.8.8.8', 'ALLOW_HTTP'],
])('refusal %# says why', (typed, reason) => {
  expect(checkUrl(typed, strict).problem).toContain(reason);
});

test.each([
  ...['[::1]', '[::ffff:a00:5]', '[64:ff9b::a00:5]', '[2002:a00:5::]', '2130706433', '0177.0.0.1', '127.1'],
  ...['LOCALHOST', 'localhost.', 'app.localhost', '169.254.169.254', 'example.com@10.0.0.5'],
])('%s is private', (host) => {
  expect(checkUrl(`https://${host}/`, strict).problem).toMatch(/private.*ALLOWED_SUBNETS/);
});

test('a refusal does not repeat the password', () => {
  for (const typed of ['ops:hunter2@example.com', 'https://ops:hunter2@10.0.0.5', 'https://ops:hunter2/@example.com']) {
    expect(checkUrl(typed, strict).problem).not.toContain('hunter2');
  }
});

test('plain HTTP is accepted where it may turn out to be allowed', () => {
  expect(checkUrl('http://localhost:4000', loopback).url).toBe('http://localhost:4000/');
  expect(checkUrl('http://billing', loopback).url).toBe('http://billing/');
  expect(checkUrl('http://8.8.8.8', loopback).problem).toContain('ALLOW_HTTP');
  expect(checkUrl('http://example.com', { ...strict, allowHttp: true }).url).toBe('http://example.com/');
});
