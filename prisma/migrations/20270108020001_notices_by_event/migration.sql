-- No transaction
CREATE INDEX CONCURRENTLY IF NOT EXISTS notice_event_id_idx ON hookwell.notice(event_id);
