-- The last committed step. The hash is 16 hex digits, since SQLite's integers are signed.
CREATE TABLE game (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    step INTEGER NOT NULL,
    hash TEXT NOT NULL
);
INSERT INTO game VALUES (1, 0, '0000000000000000');

-- The whole state of the game: one component of one entity a row, as JSON.
CREATE TABLE components (
    scope TEXT NOT NULL,
    entity INTEGER NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (scope, entity, kind)
) WITHOUT ROWID;

-- Each scope's share of that hash, so that it can be checked alone as it is read.
CREATE TABLE scopes (
    scope TEXT PRIMARY KEY,
    hash TEXT NOT NULL
) WITHOUT ROWID;

-- The host's own matters, such as accounts and scores, as JSON. They are never stepped, hashed or recorded.
CREATE TABLE records (
    section TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (section, key)
) WITHOUT ROWID;

-- The game's recording, a line a row. `segment` is the id of the line that opens this line's segment.
CREATE TABLE tape (
    id INTEGER PRIMARY KEY,
    segment INTEGER NOT NULL,
    line TEXT NOT NULL
);
