ALTER TABLE hookwell.delivery ADD COLUMN failing_since TIMESTAMPTZ;

ALTER TABLE hookwell.recovery ADD COLUMN counted_at TIMESTAMPTZ;

CREATE TABLE hookwell.recovery_count (
    recovery_id TEXT COLLATE "C" NOT NULL,
    endpoint_id TEXT COLLATE "C" NOT NULL,
    outcome TEXT NOT NULL,
    cause TEXT NOT NULL DEFAULT '',
    status_code INTEGER NOT NULL DEFAULT 0,
    count INTEGER NOT NULL,

    CONSTRAINT recovery_count_pkey PRIMARY KEY (recovery_id, endpoint_id, outcome, cause, status_code),
    CONSTRAINT recovery_count_recovery_id_fkey FOREIGN KEY (recovery_id) REFERENCES hookwell.recovery(id)
      ON DELETE CASCADE ON UPDATE CASCADE
);

CREATE INDEX recovery_count_endpoint_id_idx ON hookwell.recovery_count(endpoint_id);
