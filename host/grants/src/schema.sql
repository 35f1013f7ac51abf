CREATE TABLE IF NOT EXISTS grants (
    -- Never used twice, so that a running plugin can tell that its grant has gone.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    plugin TEXT NOT NULL,
    digest TEXT NOT NULL,
    thing TEXT NOT NULL,
    given_by TEXT NOT NULL,
    given_at INTEGER NOT NULL,
    ends TEXT NOT NULL,
    -- The process that alone may use it.
    run INTEGER,
    -- The instance that is using a grant which holds once.
    taken INTEGER
) STRICT;

CREATE TABLE IF NOT EXISTS audit (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    plugin TEXT NOT NULL,
    digest TEXT NOT NULL,
    outcome TEXT NOT NULL,
    what TEXT NOT NULL,
    -- For a refusal, the things that would have allowed it.
    wanted TEXT NOT NULL
) STRICT;

CREATE INDEX IF NOT EXISTS audit_by_digest ON audit (digest, id);

CREATE TABLE IF NOT EXISTS storage (
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (owner, key)
) STRICT;
