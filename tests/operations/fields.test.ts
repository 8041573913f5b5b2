import { expect, test } from 'vitest';
import { time } from '@/lib/operations/fields';

test.each(['2027-06-01T09:00:00Z', ' 2027-06-01 09:00:00Z ', '2027-06-01T11:00:00+0200', '2027-06-01 07:00:00.0-02'])(
  'the time %j is read as people write it',
  (written) => expect(time.parse(written)).toEqual(new Date('2027-06-01T09:00:00Z')),
);

test.each(['2027-06-01T09:00:00', '01/06/2027', '2027-02-30T09:00:00Z'])('the time %j is refused', (written) => {
  expect(() => time.parse(written)).toThrow('with its zone');
});
