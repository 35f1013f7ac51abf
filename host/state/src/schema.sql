CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    parent INTEGER REFERENCES events CHECK (parent < id),
    -- The first event of the run of typing or dragging that this one belongs to; NULL for a move.
    undo_step INTEGER,
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    unix_milliseconds INTEGER NOT NULL,
    summary TEXT NOT NULL,
    payload TEXT NOT NULL,
    program TEXT REFERENCES blobs,
    changes TEXT NOT NULL,
    -- The work of replaying the changes since the nearest snapshot.
    replay_cost INTEGER NOT NULL,
    digest TEXT NOT NULL
) STRICT;

CREATE TABLE blobs (hash TEXT PRIMARY KEY, content TEXT NOT NULL) STRICT;

CREATE TABLE branches (
    name TEXT PRIMARY KEY,
    head INTEGER NOT NULL REFERENCES events,
    tip INTEGER NOT NULL REFERENCES events
) STRICT;

CREATE TABLE checkpoints (name TEXT PRIMARY KEY, event INTEGER NOT NULL REFERENCES events) STRICT;

-- One row.
CREATE TABLE world (branch TEXT NOT NULL, generation INTEGER NOT NULL) STRICT;

CREATE TABLE snapshots (event INTEGER PRIMARY KEY REFERENCES events) STRICT;

-- A slot has either a value or, as a list, the next row id.
CREATE TABLE snapshot_slots (
    event INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT,
    next_row INTEGER,
    PRIMARY KEY (event, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE snapshot_rows (
    event INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    row INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (event, name, position)
) STRICT, WITHOUT ROWID;
