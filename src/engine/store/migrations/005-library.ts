export const library = `
CREATE TABLE libraries (
  name TEXT PRIMARY KEY,
  named INTEGER NOT NULL, -- 0 for the library of one arm and seed of a study
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE lessons (
  id TEXT PRIMARY KEY,
  library TEXT NOT NULL REFERENCES libraries ON UPDATE CASCADE,
  domain TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'active',
  version INTEGER NOT NULL DEFAULT 1,
  surface TEXT NOT NULL,
  base_harness TEXT NOT NULL REFERENCES trees,
  task TEXT,
  task_hash TEXT,
  run INTEGER REFERENCES task_runs ON DELETE SET NULL,
  adopted TEXT,
  scripted INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  joined_at INTEGER NOT NULL -- when it entered its present library
) STRICT;
CREATE INDEX lessons_by_library ON lessons (library, domain);
CREATE INDEX lessons_by_run ON lessons (run);

-- Never changed, so that each task keeps the exact library it saw.
CREATE TABLE lesson_versions (
  id INTEGER PRIMARY KEY,
  lesson TEXT NOT NULL REFERENCES lessons,
  version INTEGER NOT NULL,
  cue TEXT NOT NULL,
  advice TEXT NOT NULL,
  evidence TEXT NOT NULL,
  confidence TEXT NOT NULL,
  edits TEXT NOT NULL,
  why TEXT NOT NULL,
  harness TEXT NOT NULL REFERENCES trees,
  created_at INTEGER NOT NULL,
  UNIQUE (lesson, version)
) STRICT;

-- A row here means that the task's library is fixed, even if it offers nothing.
CREATE TABLE snapshots (
  run INTEGER PRIMARY KEY REFERENCES task_runs ON DELETE CASCADE,
  taken_at INTEGER NOT NULL
) STRICT;

CREATE TABLE offers (
  run INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
  version INTEGER NOT NULL REFERENCES lesson_versions,
  PRIMARY KEY (run, version)
) STRICT, WITHOUT ROWID;
CREATE INDEX offers_by_version ON offers (version);

CREATE TABLE reads (
  job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
  version INTEGER NOT NULL REFERENCES lesson_versions,
  PRIMARY KEY (job, version)
) STRICT, WITHOUT ROWID;
CREATE INDEX reads_by_version ON reads (version);
`;
