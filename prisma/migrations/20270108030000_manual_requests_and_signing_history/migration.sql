CREATE TABLE "hookwell"."signing_history" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "sealed_history" TEXT NOT NULL,

    CONSTRAINT "signing_history_pkey" PRIMARY KEY ("endpoint_id")
);

CREATE TABLE "hookwell"."manual_request" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "test" BOOLEAN NOT NULL,
    "started_at" TIMESTAMPTZ NOT NULL,
    "expires_at" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "manual_request_pkey" PRIMARY KEY ("endpoint_id","event_id")
);

ALTER TABLE "hookwell"."signing_history" ADD CONSTRAINT "signing_history_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "hookwell"."endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "hookwell"."manual_request" ADD CONSTRAINT "manual_request_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "hookwell"."endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;
