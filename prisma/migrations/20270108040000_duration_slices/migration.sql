-- In the order in which folding locks them.
ALTER TABLE "hookwell"."attempt_tally" ADD COLUMN "fastest_ms" INTEGER,
ADD COLUMN "slices" INTEGER[],
ADD COLUMN "slowest_ms" INTEGER;

ALTER TABLE "hookwell"."attempt_summary" ADD COLUMN "fastest_ms" INTEGER,
ADD COLUMN "slices" INTEGER[],
ADD COLUMN "slowest_ms" INTEGER;
