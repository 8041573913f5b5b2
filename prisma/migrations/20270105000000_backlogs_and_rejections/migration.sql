-- Replaced with the same signature, so that its grants stay.
CREATE OR REPLACE FUNCTION hookwell.publish(subscriber text, event_type text, payload text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- What JavaScript's trim() removes, since the ordinary publish trims the name.
  space CONSTANT text := '[\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]*';
  type_name text := substring(event_type FROM '^' || space || '([A-Za-z0-9_.-]+)' || space || '$');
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
  IF type_name IS NULL OR length(type_name) > 256 OR type_name IN ('.', '..') THEN
    RAISE EXCEPTION 'hookwell.publish: "%" is not the name of an event type', left(event_type, 300)
      USING ERRCODE = 'invalid_parameter_value', HINT = 'Use 1 to 256 letters, digits, dots, dashes and underscores.';
  END IF;
  IF EXISTS (SELECT FROM hookwell.event_type t WHERE t.name = type_name AND t.archived) THEN
    RAISE EXCEPTION 'hookwell.publish: the event type "%" is archived', type_name
      USING ERRCODE = 'invalid_parameter_value', HINT = 'Restore it to publish it.';
  END IF;
  IF octet_length(payload) > 1048576 THEN
    RAISE EXCEPTION 'hookwell.publish: the payload is larger than 1 MiB' USING ERRCODE = 'program_limit_exceeded';
  END IF;
  PERFORM payload::json;
  INSERT INTO hookwell.inbox (subscriber_id, event_type, payload) VALUES (found_id, type_name, payload);
END $$;

ALTER TABLE hookwell.install
  ADD COLUMN rejections_untold BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN rejections_alerted_at TIMESTAMPTZ;

ALTER TABLE hookwell.endpoint
  ADD COLUMN publisher_paused BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN backlog_deadline TIMESTAMPTZ;

-- The audit log knows who made the present pauses. Only its entries about pauses are read, through their index.
UPDATE hookwell.endpoint SET publisher_paused = true
WHERE paused AND id = ANY (ARRAY(
  SELECT target_id FROM (
    SELECT DISTINCT ON (target_id) target_id, actor_kind FROM hookwell.audit_entry
    WHERE action = 'endpoint.paused' ORDER BY target_id, id DESC) latest
  WHERE actor_kind IN ('admin', 'apiKey', 'system')));
