import { createTransport } from 'nodemailer';
import { config } from '@/lib/config';
import { type Check, check, reasonOf, skipped } from './check';
import { checkDatabase } from './check-database';

const SMTP_PATIENCE_MS = '10000';

/** Connects and signs in, but sends nothing. */
async function checkSmtp() {
  const { SMTP_URL } = config();
  if (!SMTP_URL) return check('smtp', 'warning', 'SMTP_URL is not set, so alerts and invitations are not mailed.');
  const url = new URL(SMTP_URL);
  for (const stage of ['dns', 'connection', 'greeting', 'socket']) {
    url.searchParams.set(`${stage}Timeout`, SMTP_PATIENCE_MS);
  }
  try {
    await createTransport(url.href).verify();
    return check('smtp', 'ok', `${url.host} accepts the connection${url.username && ' and the password'}.`);
  } catch (error) {
    return check('smtp', 'failed', `${url.host}: ${reasonOf(error)}`);
  }
}

/** Examines the install without changing it. */
export async function runChecks(): Promise<Check[]> {
  try {
    config();
  } catch (error) {
    const rest = skipped(['database', 'key', 'clock', 'worker', 'smtp'], 'This needs valid settings.');
    return [check('settings', 'failed', reasonOf(error)), ...rest];
  }
  const [database, smtp] = await Promise.all([checkDatabase(), checkSmtp()]);
  return [check('settings', 'ok', `Links point to ${config().APP_URL}.`), ...database, smtp];
}
