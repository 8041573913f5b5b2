CREATE SCHEMA IF NOT EXISTS "hookwell";

CREATE TYPE "hookwell"."admin_role" AS ENUM ('admin', 'support');

CREATE TYPE "hookwell"."member_role" AS ENUM ('owner', 'member', 'viewer');

CREATE TYPE "hookwell"."api_key_scope" AS ENUM ('full', 'publish');

CREATE TYPE "hookwell"."disabled_reason" AS ENUM ('manual', 'gone', 'failing');

CREATE TYPE "hookwell"."body_format" AS ENUM ('json', 'form');

CREATE TYPE "hookwell"."lane" AS ENUM ('line', 'live', 'recovery');

CREATE TYPE "hookwell"."delivery_status" AS ENUM ('pending', 'delivered', 'failed', 'skipped');

CREATE TYPE "hookwell"."skip_reason" AS ENUM ('disabled', 'deleted', 'cancelled', 'expunged');

CREATE TYPE "hookwell"."span" AS ENUM ('minute', 'hour');

CREATE TYPE "hookwell"."recovery_kind" AS ENUM ('recover', 'replayMissing', 'bulkReplay');

CREATE TYPE "hookwell"."recovery_status" AS ENUM ('queueing', 'sending', 'cancelling', 'finished', 'cancelled');

CREATE TYPE "hookwell"."notice_kind" AS ENUM ('exhausted', 'failing', 'recovered', 'disabled');

CREATE TYPE "hookwell"."mail_status" AS ENUM ('pending', 'sent', 'expired');

CREATE TABLE "hookwell"."install" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "key_check" TEXT,
    "settings_version" INTEGER NOT NULL DEFAULT 0,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "publisher_name" TEXT,
    "logo" BYTEA,
    "logo_type" TEXT,
    "accent_color" TEXT,
    "reply_to" TEXT,
    "sending_addresses" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "worker_ran_at" TIMESTAMPTZ,
    "cron_ran_at" TIMESTAMPTZ,
    "digest_sent_at" TIMESTAMPTZ,
    "outage_alerted_at" TIMESTAMPTZ,
    "outage_seen_at" TIMESTAMPTZ,
    "swept_to" TEXT NOT NULL DEFAULT '',
    "sweep_began_at" TIMESTAMPTZ,

    CONSTRAINT "install_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."person" (
    "id" TEXT COLLATE "C" NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT,
    "password_hash" TEXT,
    "admin_role" "hookwell"."admin_role",
    "email_verified_at" TIMESTAMPTZ,
    "last_sign_in_at" TIMESTAMPTZ,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "person_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."membership" (
    "user_id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "role" "hookwell"."member_role" NOT NULL,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "membership_pkey" PRIMARY KEY ("user_id","subscriber_id")
);

CREATE TABLE "hookwell"."session" (
    "id" TEXT COLLATE "C" NOT NULL,
    "user_id" TEXT COLLATE "C" NOT NULL,
    "expires_at" TIMESTAMPTZ NOT NULL,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "session_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."invitation" (
    "id" TEXT COLLATE "C" NOT NULL,
    "token_hash" TEXT NOT NULL,
    "mailed_hash" TEXT,
    "email" TEXT NOT NULL,
    "subscriber_id" TEXT COLLATE "C",
    "member_role" "hookwell"."member_role",
    "admin_role" "hookwell"."admin_role",
    "invited_by" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ NOT NULL,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "invitation_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."sign_in_token" (
    "token_hash" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "email" TEXT,
    "expires_at" TIMESTAMPTZ NOT NULL,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "sign_in_token_pkey" PRIMARY KEY ("token_hash")
);

CREATE TABLE "hookwell"."rate_limit" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "expires_at" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "rate_limit_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "hookwell"."api_key" (
    "id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT NOT NULL,
    "token_hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "scope" "hookwell"."api_key_scope" NOT NULL,
    "last_used_at" TIMESTAMPTZ,
    "revoked_at" TIMESTAMPTZ,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "api_key_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."portal_token" (
    "id" TEXT COLLATE "C" NOT NULL,
    "token_hash" TEXT NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "capabilities" TEXT[],
    "session_id" TEXT COLLATE "C",
    "expires_at" TIMESTAMPTZ NOT NULL,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "portal_token_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."subscriber" (
    "id" TEXT COLLATE "C" NOT NULL,
    "uid" TEXT,
    "name" TEXT NOT NULL,
    "metadata" JSONB NOT NULL DEFAULT '{}',
    "alert_emails" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "throttle_rate" INTEGER,
    "settings_version" INTEGER NOT NULL DEFAULT 0,
    "alerted_at" TIMESTAMPTZ,
    "deleted_at" TIMESTAMPTZ,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "subscriber_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."endpoint" (
    "id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "uid" TEXT,
    "url" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "metadata" JSONB NOT NULL DEFAULT '{}',
    "event_types" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "channels" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "payload_filter" TEXT,
    "signature_scheme" TEXT NOT NULL,
    "custom_signature" JSONB,
    "content_type" "hookwell"."body_format" NOT NULL DEFAULT 'json',
    "sealed_credentials" TEXT NOT NULL,
    "retry_schedule" TEXT,
    "timeout_seconds" INTEGER,
    "throttle_rate" INTEGER,
    "ordered" BOOLEAN NOT NULL DEFAULT false,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "disabled_reason" "hookwell"."disabled_reason",
    "disabled_at" TIMESTAMPTZ,
    "failing_since" TIMESTAMPTZ,
    "last_cause" TEXT,
    "warned_at" TIMESTAMPTZ,
    "caught_up_at" TIMESTAMPTZ,
    "catch_up_due" BOOLEAN NOT NULL DEFAULT false,
    "deleted_at" TIMESTAMPTZ,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "endpoint_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."event_type" (
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "group_name" TEXT,
    "schemas" JSONB,
    "example" TEXT,
    "validate_payloads" BOOLEAN NOT NULL DEFAULT false,
    "listed" BOOLEAN NOT NULL DEFAULT true,
    "deprecated" BOOLEAN NOT NULL DEFAULT false,
    "archived" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "event_type_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "hookwell"."event" (
    "id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "uid" TEXT,
    "event_type" TEXT COLLATE "C" NOT NULL,
    "payload" BYTEA,
    "content_type" TEXT,
    "channels" TEXT[],
    "tags" TEXT[],
    "deliver_at" TIMESTAMPTZ,
    "cancelled_at" TIMESTAMPTZ,
    "test" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "event_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."idempotency_key" (
    "key" BYTEA NOT NULL,
    "fingerprint" BYTEA NOT NULL,
    "event_id" TEXT COLLATE "C",
    "endpoint_count" INTEGER,
    "sealed_answer" TEXT,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "idempotency_key_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "hookwell"."queue" (
    "event_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "event_type" TEXT COLLATE "C" NOT NULL,
    "bytes" INTEGER NOT NULL,
    "due_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "queued_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "step" INTEGER NOT NULL DEFAULT 0,
    "lane" "hookwell"."lane" NOT NULL DEFAULT 'live',
    "position" BIGINT,
    "lease" INTEGER,
    "leased_until" TIMESTAMPTZ,
    "logged" BOOLEAN NOT NULL DEFAULT false,
    "resume_at" TIMESTAMPTZ,
    "recovery_id" TEXT COLLATE "C",
    "former_status" "hookwell"."delivery_status",
    "former_step" INTEGER,
    "former_due_at" TIMESTAMPTZ,

    CONSTRAINT "queue_pkey" PRIMARY KEY ("event_id","endpoint_id")
);

CREATE TABLE "hookwell"."gate" (
    "id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "holder_id" TEXT COLLATE "C",
    "next_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "gate_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."delivery" (
    "event_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "event_type" TEXT COLLATE "C" NOT NULL,
    "status" "hookwell"."delivery_status" NOT NULL,
    "skip_reason" "hookwell"."skip_reason",
    "attempt_count" INTEGER NOT NULL DEFAULT 0,
    "cause" TEXT,
    "status_code" INTEGER,
    "test" BOOLEAN NOT NULL DEFAULT false,
    "dismissed_at" TIMESTAMPTZ,
    "dismiss_note" TEXT,
    "updated_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "delivery_pkey" PRIMARY KEY ("event_id","endpoint_id")
);

CREATE TABLE "hookwell"."attempt" (
    "id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "manual" BOOLEAN NOT NULL,
    "url" TEXT NOT NULL,
    "request_headers" TEXT NOT NULL,
    "status_code" INTEGER NOT NULL,
    "response" TEXT,
    "duration_ms" INTEGER NOT NULL,
    "cause" TEXT,
    "detail" TEXT,

    CONSTRAINT "attempt_pkey" PRIMARY KEY ("endpoint_id","id")
);

CREATE TABLE "hookwell"."attempt_summary" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "span" "hookwell"."span" NOT NULL,
    "starts_at" TIMESTAMPTZ NOT NULL,
    "band" INTEGER NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "succeeded" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "duration_ms" BIGINT NOT NULL,

    CONSTRAINT "attempt_summary_pkey" PRIMARY KEY ("endpoint_id","span","starts_at","band")
);

CREATE TABLE "hookwell"."attempt_tally" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "starts_at" TIMESTAMPTZ NOT NULL,
    "band" INTEGER NOT NULL,
    "succeeded" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "duration_ms" BIGINT NOT NULL
);

CREATE TABLE "hookwell"."delivery_count" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "period_id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "delivery_count_pkey" PRIMARY KEY ("endpoint_id","period_id")
);

CREATE TABLE "hookwell"."delivery_tally" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "period_id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "count" INTEGER NOT NULL
);

CREATE TABLE "hookwell"."failure_count" (
    "id" BIGSERIAL NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "status" "hookwell"."delivery_status" NOT NULL,
    "cause" TEXT,
    "count" INTEGER NOT NULL,
    "last_at" TIMESTAMPTZ,
    "merged" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "failure_count_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."recovery" (
    "id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C",
    "kind" "hookwell"."recovery_kind" NOT NULL,
    "filter" JSONB NOT NULL,
    "include_missing" BOOLEAN NOT NULL DEFAULT false,
    "status" "hookwell"."recovery_status" NOT NULL DEFAULT 'queueing',
    "cursor" JSONB,
    "expected" INTEGER NOT NULL,
    "queued" INTEGER NOT NULL DEFAULT 0,
    "delivered" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "created_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "recovery_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."notice" (
    "id" BIGSERIAL NOT NULL,
    "kind" "hookwell"."notice_kind" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C",
    "cause" TEXT,
    "alerted_at" TIMESTAMPTZ,
    "published_at" TIMESTAMPTZ,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notice_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."alert_item" (
    "id" BIGSERIAL NOT NULL,
    "digest" BOOLEAN NOT NULL,
    "kind" "hookwell"."notice_kind" NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "cause" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "oldest_event_id" TEXT COLLATE "C",
    "first_at" TIMESTAMPTZ NOT NULL,
    "last_at" TIMESTAMPTZ NOT NULL,
    "told_at" TIMESTAMPTZ,

    CONSTRAINT "alert_item_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."mail" (
    "id" TEXT COLLATE "C" NOT NULL,
    "subscriber_id" TEXT COLLATE "C",
    "kind" TEXT NOT NULL,
    "recipients" TEXT[],
    "subject" TEXT NOT NULL,
    "sealed_body" TEXT NOT NULL,
    "confidential" BOOLEAN NOT NULL DEFAULT false,
    "status" "hookwell"."mail_status" NOT NULL DEFAULT 'pending',
    "tries" INTEGER NOT NULL DEFAULT 0,
    "last_error" TEXT,
    "due_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "sent_at" TIMESTAMPTZ,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "mail_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."audit_entry" (
    "id" TEXT COLLATE "C" NOT NULL,
    "actor_kind" TEXT NOT NULL,
    "actor_id" TEXT COLLATE "C" NOT NULL,
    "actor_label" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "subscriber_id" TEXT COLLATE "C",
    "target_id" TEXT COLLATE "C",
    "detail" JSONB,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "audit_entry_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "hookwell"."inbox" (
    "id" BIGSERIAL NOT NULL,
    "subscriber_id" TEXT COLLATE "C" NOT NULL,
    "event_type" TEXT COLLATE "C" NOT NULL,
    "payload" TEXT NOT NULL,
    "rejection" TEXT,
    "created_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "inbox_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "person_email_key" ON "hookwell"."person"("email");

CREATE INDEX "membership_subscriber_id_idx" ON "hookwell"."membership"("subscriber_id");

CREATE INDEX "session_user_id_idx" ON "hookwell"."session"("user_id");

CREATE UNIQUE INDEX "invitation_token_hash_key" ON "hookwell"."invitation"("token_hash");

CREATE UNIQUE INDEX "invitation_mailed_hash_key" ON "hookwell"."invitation"("mailed_hash");

CREATE INDEX "invitation_subscriber_id_idx" ON "hookwell"."invitation"("subscriber_id");

CREATE UNIQUE INDEX "api_key_token_hash_key" ON "hookwell"."api_key"("token_hash");

CREATE UNIQUE INDEX "portal_token_token_hash_key" ON "hookwell"."portal_token"("token_hash");

CREATE INDEX "portal_token_subscriber_id_idx" ON "hookwell"."portal_token"("subscriber_id");

CREATE INDEX "portal_token_expires_at_idx" ON "hookwell"."portal_token"("expires_at");

CREATE UNIQUE INDEX "subscriber_uid_key" ON "hookwell"."subscriber"("uid");

CREATE INDEX "subscriber_deleted_at_idx" ON "hookwell"."subscriber"("deleted_at") WHERE (deleted_at IS NOT NULL);

CREATE INDEX "endpoint_failing_since_idx" ON "hookwell"."endpoint"("failing_since") WHERE (failing_since IS NOT NULL);

CREATE INDEX "endpoint_caught_up_at_idx" ON "hookwell"."endpoint"("caught_up_at") WHERE (catch_up_due);

CREATE INDEX "endpoint_stopped_idx" ON "hookwell"."endpoint"("id") WHERE ((disabled_reason IS NOT NULL) OR (deleted_at IS NOT NULL));

CREATE UNIQUE INDEX "endpoint_subscriber_id_uid_key" ON "hookwell"."endpoint"("subscriber_id", "uid");

CREATE INDEX "event_subscriber_id_id_idx" ON "hookwell"."event"("subscriber_id", "id");

CREATE INDEX "event_tags_idx" ON "hookwell"."event" USING GIN ("tags") WHERE (tags IS NOT NULL);

CREATE INDEX "event_channels_idx" ON "hookwell"."event" USING GIN ("channels") WHERE (channels IS NOT NULL);

CREATE INDEX "event_unsendable_idx" ON "hookwell"."event"("id") WHERE ((payload IS NULL) OR (cancelled_at IS NOT NULL) OR (deliver_at IS NOT NULL));

CREATE INDEX "event_event_type_subscriber_id_id_idx" ON "hookwell"."event"("event_type", "subscriber_id", "id");

CREATE UNIQUE INDEX "event_uid_subscriber_id_key" ON "hookwell"."event"("uid", "subscriber_id") WHERE (uid IS NOT NULL);

CREATE INDEX "idempotency_key_created_at_idx" ON "hookwell"."idempotency_key"("created_at");

CREATE INDEX "queue_endpoint_id_lane_due_at_idx" ON "hookwell"."queue"("endpoint_id", "lane", "due_at") WHERE (lease IS NULL);

CREATE INDEX "queue_endpoint_id_event_id_idx" ON "hookwell"."queue"("endpoint_id", "event_id") WHERE ((lease IS NULL) AND (NOT logged));

CREATE INDEX "queue_leased_until_idx" ON "hookwell"."queue"("leased_until") WHERE (lease IS NOT NULL);

CREATE INDEX "queue_endpoint_id_position_idx" ON "hookwell"."queue"("endpoint_id", "position") WHERE ("position" IS NOT NULL);

CREATE INDEX "queue_recovery_id_idx" ON "hookwell"."queue"("recovery_id") WHERE (recovery_id IS NOT NULL);

CREATE INDEX "delivery_endpoint_id_event_id_idx" ON "hookwell"."delivery"("endpoint_id", "event_id");

CREATE INDEX "delivery_endpoint_id_status_event_id_idx" ON "hookwell"."delivery"("endpoint_id", "status", "event_id") WHERE (status <> 'delivered'::hookwell.delivery_status);

CREATE INDEX "delivery_cause_idx" ON "hookwell"."delivery"("cause", "status", "event_id", "endpoint_id", "status_code") WHERE (status <> 'delivered'::hookwell.delivery_status);

CREATE INDEX "delivery_status_event_id_endpoint_id_idx" ON "hookwell"."delivery"("status", "event_id", "endpoint_id") WHERE (status <> 'delivered'::hookwell.delivery_status);

CREATE INDEX "delivery_status_code_status_event_id_endpoint_id_idx" ON "hookwell"."delivery"("status_code", "status", "event_id", "endpoint_id") WHERE (status <> 'delivered'::hookwell.delivery_status);

CREATE INDEX "delivery_event_type_endpoint_id_event_id_idx" ON "hookwell"."delivery"("event_type", "endpoint_id", "event_id");

CREATE INDEX "attempt_event_id_idx" ON "hookwell"."attempt"("event_id");

CREATE INDEX "attempt_failed_idx" ON "hookwell"."attempt"("endpoint_id", "id", "status_code") WHERE (cause IS NOT NULL);

CREATE INDEX "attempt_summary_span_starts_at_idx" ON "hookwell"."attempt_summary"("span", "starts_at");

CREATE INDEX "failure_count_subscriber_id_idx" ON "hookwell"."failure_count"("subscriber_id");

CREATE INDEX "failure_count_endpoint_id_idx" ON "hookwell"."failure_count"("endpoint_id");

CREATE INDEX "failure_count_unmerged_idx" ON "hookwell"."failure_count"("endpoint_id") WHERE (NOT merged);

CREATE INDEX "recovery_subscriber_id_id_idx" ON "hookwell"."recovery"("subscriber_id", "id");

CREATE INDEX "recovery_status_idx" ON "hookwell"."recovery"("status");

CREATE INDEX "notice_subscriber_id_id_idx" ON "hookwell"."notice"("subscriber_id", "id");

CREATE INDEX "notice_created_at_idx" ON "hookwell"."notice"("created_at") WHERE (alerted_at IS NULL);

CREATE INDEX "notice_id_idx" ON "hookwell"."notice"("id") WHERE (published_at IS NULL);

CREATE INDEX "alert_item_subscriber_id_last_at_idx" ON "hookwell"."alert_item"("subscriber_id", "last_at");

CREATE UNIQUE INDEX "alert_item_endpoint_id_kind_cause_digest_key" ON "hookwell"."alert_item"("endpoint_id", "kind", "cause", "digest") WHERE (told_at IS NULL);

CREATE INDEX "mail_status_due_at_idx" ON "hookwell"."mail"("status", "due_at");

CREATE INDEX "mail_subscriber_id_id_idx" ON "hookwell"."mail"("subscriber_id", "id");

CREATE INDEX "audit_entry_subscriber_id_id_idx" ON "hookwell"."audit_entry"("subscriber_id", "id");

CREATE INDEX "audit_entry_action_id_idx" ON "hookwell"."audit_entry"("action", "id");

CREATE INDEX "inbox_waiting_idx" ON "hookwell"."inbox"("id") WHERE (rejection IS NULL);

ALTER TABLE "hookwell"."membership" ADD CONSTRAINT "membership_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "hookwell"."person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "hookwell"."membership" ADD CONSTRAINT "membership_subscriber_id_fkey" FOREIGN KEY ("subscriber_id") REFERENCES "hookwell"."subscriber"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "hookwell"."session" ADD CONSTRAINT "session_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "hookwell"."person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "hookwell"."invitation" ADD CONSTRAINT "invitation_subscriber_id_fkey" FOREIGN KEY ("subscriber_id") REFERENCES "hookwell"."subscriber"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "hookwell"."portal_token" ADD CONSTRAINT "portal_token_subscriber_id_fkey" FOREIGN KEY ("subscriber_id") REFERENCES "hookwell"."subscriber"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "hookwell"."endpoint" ADD CONSTRAINT "endpoint_subscriber_id_fkey" FOREIGN KEY ("subscriber_id") REFERENCES "hookwell"."subscriber"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "hookwell"."recovery" ADD CONSTRAINT "recovery_subscriber_id_fkey" FOREIGN KEY ("subscriber_id") REFERENCES "hookwell"."subscriber"("id") ON DELETE CASCADE ON UPDATE CASCADE;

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
