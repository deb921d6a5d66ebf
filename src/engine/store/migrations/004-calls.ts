export const calls = `
-- Each reply of a model, matched on replay by its job, conversation and position.
CREATE TABLE calls (
  id INTEGER PRIMARY KEY,
  job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
  conversation TEXT NOT NULL,
  position INTEGER NOT NULL,
  role TEXT NOT NULL,
  model TEXT NOT NULL,
  request_hash TEXT NOT NULL,
  request_length INTEGER NOT NULL,
  tools TEXT NOT NULL REFERENCES blobs,
  reply TEXT NOT NULL REFERENCES blobs,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cached_tokens INTEGER NOT NULL,
  estimated INTEGER NOT NULL, -- the server gave no token counts
  usd REAL,
  ms INTEGER NOT NULL,
  UNIQUE (job, conversation, position)
) STRICT;

-- Only the messages in which a request differs from the one before it.
CREATE TABLE call_messages (
  call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
  position INTEGER NOT NULL,
  content TEXT NOT NULL REFERENCES blobs,
  rest TEXT NOT NULL REFERENCES blobs, -- JSON of the message's other fields
  PRIMARY KEY (call, position)
) STRICT, WITHOUT ROWID;
`;
