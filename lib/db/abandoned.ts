import { config } from '@/lib/config';
import { log } from '@/lib/log';
import { queryAlone, sql } from './client';
import { STATEMENT_MS } from './connection';

/**
 * Ends Hookwell's own sessions that hold locks while they wait for a process which has vanished or frozen.
 * PostgreSQL's timeouts do not reach one that is in the middle of reading a statement or of writing an answer.
 */
export async function endAbandonedSessions() {
  if (!config().DATABASE_URL) return;
  const abandoned = sql`
    from pg_stat_activity
    where datname = current_database() and usename = current_user and application_name = 'hookwell'
      and xact_start is not null and wait_event_type = 'Client'
      and state_change < now() - ${STATEMENT_MS}::int * interval '1 millisecond'`;
  // Asked first, since a managed database may withhold the right to end a session.
  if ((await queryAlone(sql`select ${abandoned}`)).length === 0) return;
  const ended = await queryAlone(sql`select pg_terminate_backend(pid) ${abandoned}`);
  log().warn({ sessions: ended.length }, 'Abandoned database sessions were ended');
}
