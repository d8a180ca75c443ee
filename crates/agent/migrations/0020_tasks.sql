CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    prompt TEXT NOT NULL,
    -- A five-field cron line.
    schedule TEXT NOT NULL,
    -- The next run, as the user's wall clock will show it. NULL while the task is paused.
    -- Whoever moves it on has claimed that run.
    due TEXT,
    -- How many runs in a row have failed.
    failures BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);
CREATE INDEX tasks_by_user ON tasks (user_id);

-- A run outlasts its chat, so that deleting chats does not hide what a task has cost.
CREATE TABLE task_runs (
    id BIGINT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    thread_id TEXT REFERENCES threads (id) ON DELETE SET NULL,
    started_at BIGINT NOT NULL,
    -- NULL until the run is seen to have ended.
    status TEXT,
    error TEXT,
    tokens BIGINT NOT NULL DEFAULT 0,
    -- NULL if the model's price is not known.
    micro_dollars BIGINT
);
CREATE INDEX task_runs_by_task ON task_runs (task_id, id);
CREATE INDEX task_runs_by_thread ON task_runs (thread_id);
CREATE INDEX open_task_runs ON task_runs (user_id) WHERE status IS NULL;

ALTER TABLE threads ADD COLUMN unread BIGINT NOT NULL DEFAULT 0;
