ALTER TABLE "hookwell"."event_type" ADD COLUMN "schemas_source" TEXT;

-- An older process, or an edit in SQL, writes only `schemas`. The source text is then out of date.
CREATE FUNCTION hookwell.forget_schemas_source() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.schemas_source := NULL;
  RETURN NEW;
END $$;

CREATE TRIGGER forget_schemas_source BEFORE UPDATE OF schemas ON hookwell.event_type FOR EACH ROW
  WHEN (NEW.schemas IS DISTINCT FROM OLD.schemas AND NEW.schemas_source = OLD.schemas_source)
  EXECUTE FUNCTION hookwell.forget_schemas_source();
