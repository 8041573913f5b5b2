import { expect, test } from 'vitest';
import { db } from '@/lib/db/client';
import { recordNow } from '@/lib/engine/record';
import { openInProcess } from '../support/in-process';
import { deliveredRow } from '../support/results';

await openInProcess();

test('results that come again after a lost answer are logged once, and so are the new ones beside them', async () => {
  const groups = Array.from({ length: 300 }, (_, n) => [{ row: deliveredRow(`msg_${n}`) }]);
  for (const count of [200, 200, 300]) {
    await Promise.all(groups.slice(0, count).map(recordNow));
    expect(await db().attempt.count()).toBe(count);
    expect(await db().delivery.count({ where: { attemptCount: 1 } })).toBe(count);
  }
});
