-- NULL for an artifact that was stored before they had kinds.
ALTER TABLE artifacts ADD COLUMN kind TEXT;
