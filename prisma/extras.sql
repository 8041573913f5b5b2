-- What schema.prisma cannot say. `npm run migration` appends this file to the migration.

CREATE SEQUENCE hookwell.line_position;

INSERT INTO hookwell.install DEFAULT VALUES;

-- Operational webhooks are this hidden subscriber's endpoints.
INSERT INTO hookwell.subscriber (id, name) VALUES ('app_000000000000000000000000000', 'Operational webhooks');

-- lz4 compresses large payloads several times faster than the default, but not every build has it.
DO $$ BEGIN
  ALTER TABLE hookwell.event ALTER COLUMN payload SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

-- Every delivery once. The queue appears twice so that each part can use its own partial index. The conditions stand
-- outside the union: a branch with a WHERE of its own is planned alone, and is sorted whole for every page.
CREATE VIEW hookwell.delivery_log AS
  SELECT event_id, endpoint_id, subscriber_id, event_type, status, skip_reason, attempt_count, cause, status_code,
    test, dismissed_at, dismiss_note, updated_at, part
  FROM (
    SELECT event_id, endpoint_id, subscriber_id, event_type, status, skip_reason, attempt_count, cause, status_code,
      test, dismissed_at, dismiss_note, updated_at, 1 AS part, true AS shown
    FROM hookwell.delivery
    UNION ALL
    SELECT event_id, endpoint_id, subscriber_id, event_type, 'pending'::hookwell.delivery_status,
      NULL::hookwell.skip_reason, 0, NULL::text, NULL::int, false, NULL::timestamptz, NULL::text, queued_at,
      2, lease IS NULL AND NOT logged
    FROM hookwell.queue
    UNION ALL
    SELECT event_id, endpoint_id, subscriber_id, event_type, 'pending'::hookwell.delivery_status,
      NULL::hookwell.skip_reason, 0, NULL::text, NULL::int, false, NULL::timestamptz, NULL::text, queued_at,
      3, lease IS NOT NULL AND NOT logged
    FROM hookwell.queue
  ) parts WHERE shown;

CREATE FUNCTION hookwell.period_of(event_id text) RETURNS text LANGUAGE sql IMMUTABLE RETURN left(event_id, 8);

-- A trigger keeps the counts exact whichever statement changes a delivery. It only appends, so it never waits.
CREATE FUNCTION hookwell.count_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO hookwell.failure_count (subscriber_id, endpoint_id, status, cause, count)
    SELECT subscriber_id, endpoint_id, status, cause, -count(*) FROM old_rows
    WHERE status <> 'delivered' AND dismissed_at IS NULL AND NOT test GROUP BY 1, 2, 3, 4;
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO hookwell.failure_count (subscriber_id, endpoint_id, status, cause, count, last_at)
    SELECT subscriber_id, endpoint_id, status, cause, count(*), max(updated_at) FROM new_rows
    WHERE status <> 'delivered' AND dismissed_at IS NULL AND NOT test GROUP BY 1, 2, 3, 4;
  END IF;
  IF TG_OP = 'INSERT' THEN
    INSERT INTO hookwell.delivery_tally (endpoint_id, period_id, subscriber_id, count)
    SELECT endpoint_id, hookwell.period_of(event_id), subscriber_id, count(*) FROM new_rows GROUP BY 1, 2, 3;
  ELSIF TG_OP = 'DELETE' THEN
    INSERT INTO hookwell.delivery_tally (endpoint_id, period_id, subscriber_id, count)
    SELECT endpoint_id, hookwell.period_of(event_id), subscriber_id, -count(*) FROM old_rows GROUP BY 1, 2, 3;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER count_inserted AFTER INSERT ON hookwell.delivery REFERENCING NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION hookwell.count_deliveries();
CREATE TRIGGER count_updated AFTER UPDATE ON hookwell.delivery REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION hookwell.count_deliveries();
CREATE TRIGGER count_deleted AFTER DELETE ON hookwell.delivery REFERENCING OLD TABLE AS old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION hookwell.count_deliveries();

-- Publishes inside the caller's transaction. It runs with its owner's rights, so callers need none on the tables.
CREATE FUNCTION hookwell.publish(subscriber text, event_type text, payload text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  found_id text;
BEGIN
  SELECT s.id INTO found_id FROM hookwell.subscriber s
  WHERE (s.id = btrim(subscriber) OR s.uid = btrim(subscriber))
    AND s.deleted_at IS NULL AND s.id <> 'app_000000000000000000000000000';
  IF found_id IS NULL THEN
    RAISE EXCEPTION 'hookwell.publish: no subscriber has the id or uid "%"', subscriber USING ERRCODE = 'no_data_found';
  END IF;
  IF event_type IS NULL OR payload IS NULL THEN
    RAISE EXCEPTION 'hookwell.publish: the event type and the payload must not be null' USING ERRCODE = 'null_value_not_allowed';
  END IF;
  IF octet_length(payload) > 1048576 THEN
    RAISE EXCEPTION 'hookwell.publish: the payload is larger than 1 MiB' USING ERRCODE = 'program_limit_exceeded';
  END IF;
  PERFORM payload::json;
  INSERT INTO hookwell.inbox (subscriber_id, event_type, payload) VALUES (found_id, event_type, payload);
END $$;

REVOKE ALL ON FUNCTION hookwell.publish FROM PUBLIC;
