import { runChecks } from '@/lib/operations/doctor/run-checks';
import { print } from '../output';

export async function doctor() {
  const checks = await runChecks();
  const ok = checks.every(({ status }) => status !== 'failed');
  print({ ok, checks }, ...checks.map(({ name, status, detail }) => status.padEnd(9) + name.padEnd(10) + detail));
  if (!ok) process.exitCode = 1;
}
