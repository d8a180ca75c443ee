ALTER TABLE transactions ADD COLUMN tags TEXT NOT NULL DEFAULT '';
ALTER TABLE transactions ADD COLUMN pays_back BIGINT;
CREATE INDEX paybacks ON transactions (ledger_id, id) WHERE pays_back IS NOT NULL;

ALTER TABLE rules ADD COLUMN tags TEXT NOT NULL DEFAULT '';
