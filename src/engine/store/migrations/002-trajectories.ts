export const trajectories = `
CREATE TABLE trajectories (
  id TEXT PRIMARY KEY,
  executor TEXT NOT NULL,
  model TEXT,
  scripted INTEGER NOT NULL,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE steps (
  id INTEGER PRIMARY KEY,
  trajectory TEXT NOT NULL REFERENCES trajectories ON DELETE CASCADE,
  seq INTEGER NOT NULL,
  parent INTEGER, -- seq of the call that started this subagent
  kind TEXT NOT NULL,
  tool TEXT,
  call_id TEXT,
  title TEXT NOT NULL, -- one line, so that a list of steps reads no blob
  text TEXT REFERENCES blobs,
  reasoning TEXT REFERENCES blobs,
  args TEXT REFERENCES blobs,
  output TEXT REFERENCES blobs,
  failed INTEGER NOT NULL DEFAULT 0,
  model_call INTEGER, -- the row of calls whose reply this step carries out
  input_tokens INTEGER,
  output_tokens INTEGER,
  cached_tokens INTEGER,
  model_ms INTEGER,
  started_at INTEGER,
  ms INTEGER, -- null while a call runs
  marks TEXT, -- JSON
  changes TEXT, -- JSON
  UNIQUE (trajectory, seq)
) STRICT;
`;
