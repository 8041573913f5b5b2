import { prepareFirstAdmin } from '@/lib/operations/admins/prepare-first-admin';
import { withDatabase } from '../database';
import { count, print } from '../output';

/** A serverless host never runs `start`, so this also sees to the first admin. */
export function migrate() {
  return withDatabase(
    async (migrations) => {
      const setUpLink = await prepareFirstAdmin();
      print(
        { migrations, setUpLink },
        migrations.length ? `Applied ${count(migrations.length, 'migration')}.` : 'The database is up to date.',
        setUpLink && `Create the first admin: ${setUpLink}`,
      );
    },
    { create: true },
  );
}
