import * as fc from 'fast-check';
import { BlockList } from 'node:net';
import { expect, test } from 'vitest';
import { judgeAddress } from '@/lib/outbound/guard';

const strict = { allowedSubnets: [], allowHttp: false };

test.each([
  ...['0.0.0.0', '127.0.0.1', '10.0.0.5', '172.31.255.255', '192.168.1.1', '169.254.169.254', '100.100.100.200'],
  ...['168.63.129.16', '198.18.0.1', '224.0.0.1', '255.255.255.255', '2130706433', '0x7f.1'],
  ...[
    '::',
    '::1',
    '::ffff:a00:5',
    '::ffff:10.0.0.5',
    '::a00:5',
    '64:ff9b::a00:5',
    '64:ff9b:1::808:808',
    '2002:a00:5::',
  ],
  ...['2001::1', '2001:db8::1', 'fd00:ec2::254', 'fe80::1%eth0', 'fec0::1', 'ff02::1', 'not an address'],
])('%s is blocked', (address) => {
  expect(judgeAddress(address, 'https:', { ...strict, allowHttp: true })).toBe('blocked');
});

test.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:808:808', '64:ff9b::808:808'])(
  '%s is public, so it needs HTTPS or ALLOW_HTTP',
  (address) => {
    expect(judgeAddress(address, 'https:', strict)).toBe('allowed');
    expect(judgeAddress(address, 'http:', strict)).toBe('plain_http');
    expect(judgeAddress(address, 'http:', { ...strict, allowHttp: true })).toBe('allowed');
  },
);

test('an allowed subnet opens only itself, also to plain HTTP', () => {
  const rules = { allowedSubnets: ['10.1.0.0/16', 'fd00::/64'], allowHttp: false };
  const judge = (address) => judgeAddress(address, 'http:', rules);
  expect(['10.1.255.255', '::ffff:10.1.0.1', 'fd00::5'].map(judge)).toEqual(['allowed', 'allowed', 'allowed']);
  expect(['10.2.0.0', 'fd00:0:0:1::5', '8.8.8.8'].map(judge)).toEqual(['blocked', 'blocked', 'plain_http']);
});

test('an IPv4 address gets one verdict however it is wrapped in IPv6', () => {
  const special = [
    ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '168.63.129.16/32', '169.254.0.0/16'],
    ...['172.16.0.0/12', '192.0.0.0/24', '192.0.2.0/24', '192.31.196.0/24', '192.52.193.0/24', '192.88.99.0/24'],
    ...['192.168.0.0/16', '192.175.48.0/24', '198.18.0.0/15', '198.51.100.0/24', '203.0.113.0/24', '224.0.0.0/3'],
  ].map((cidr) => ({ base: cidr.split('/')[0], bits: Number(cidr.split('/')[1]) }));
  const oracle = new BlockList();
  for (const { base, bits } of special) oracle.addSubnet(base, bits);

  const nearSpecial = fc.constantFrom(...special).chain(({ base, bits }) => {
    const start = Buffer.from(base.split('.').map(Number)).readUInt32BE();
    return fc.integer({ min: start - 2, max: start + 2 ** (32 - bits) + 1 }).map((number) => number >>> 0);
  });

  fc.assert(
    fc.property(fc.oneof(nearSpecial, fc.nat(2 ** 32 - 1)), (number) => {
      const dotted = [24, 16, 8, 0].map((shift) => (number >>> shift) & 255).join('.');
      const hex = `${(number >>> 16).toString(16)}:${(number & 0xffff).toString(16)}`;
      for (const form of [dotted, `::ffff:${dotted}`, `::ffff:${hex}`, `64:ff9b::${hex}`]) {
        expect(judgeAddress(form, 'https:', strict), form).toBe(oracle.check(dotted) ? 'blocked' : 'allowed');
      }
      expect(judgeAddress(`2002:${hex}::`, 'https:', strict)).toBe('blocked');
    }),
    { seed: 1, numRuns: 3000 },
  );
});
