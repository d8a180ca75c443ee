-- When each scheduled job is next due. Whoever moves that time on has claimed the run.
CREATE TABLE jobs (
    name TEXT PRIMARY KEY,
    due_at BIGINT NOT NULL
);
