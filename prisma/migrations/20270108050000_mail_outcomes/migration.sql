CREATE TYPE "hookwell"."mail_end" AS ENUM ('refused', 'withdrawn');

ALTER TABLE "hookwell"."invitation" ADD COLUMN "mail_id" TEXT COLLATE "C";

ALTER TABLE "hookwell"."mail" ADD COLUMN "ended_as" "hookwell"."mail_end",
ADD COLUMN "link_hash" TEXT;
