import { expect, test } from 'vitest';
import { hookwellForTest, range } from '../support/scene';
import { seeded, startLedger } from './ledger';

test('the embedded database loses no accepted event to kill -9 under load', { timeout: 240_000 }, async () => {
  const hookwell = await hookwellForTest({ embedded: true });
  const random = seeded(3);
  const ledger = await startLedger([hookwell], { perSecond: 150, random });
  for (const _ of range(2)) {
    await ledger.progress(100 + random() * 200);
    await hookwell.kill('SIGKILL');
    await hookwell.restart();
  }
  expect((await ledger.close()).events).toBeGreaterThan(200);
  expect(ledger.refusals).toEqual([]);
});
