-- No transaction
CREATE INDEX CONCURRENTLY IF NOT EXISTS "delivery_test_idx" ON "hookwell"."delivery"("endpoint_id", "event_id") WHERE (test);
