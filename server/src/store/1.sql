-- Times are seconds since 1970. A secret is kept only as its SHA-256.

-- Each value is JSON.
CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE team (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name, as names are compared.
    key TEXT NOT NULL UNIQUE,
    alias TEXT NOT NULL UNIQUE,
    chosen INTEGER REFERENCES submission,
    -- Its own deadline, on the course's clocks.
    extension TEXT
) STRICT;

CREATE TABLE person (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL,
    is_staff INTEGER NOT NULL DEFAULT 0,
    -- JSON: the name, and the keys by which a roster or a proxy names them.
    details TEXT NOT NULL,
    team INTEGER REFERENCES team,
    -- The team that the roster file last gave them. NULL if it does not have them.
    listed_team TEXT,
    is_removed INTEGER NOT NULL DEFAULT 0,
    link TEXT UNIQUE,
    UNIQUE (identity, is_staff)
) STRICT;

CREATE TABLE session (
    id INTEGER PRIMARY KEY,
    secret TEXT NOT NULL UNIQUE,
    person INTEGER NOT NULL REFERENCES person,
    expires INTEGER NOT NULL
) STRICT;

CREATE TABLE submission (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    team INTEGER NOT NULL REFERENCES team,
    person INTEGER NOT NULL REFERENCES person,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    received INTEGER NOT NULL,
    is_checked INTEGER NOT NULL DEFAULT 0,
    refusal TEXT,
    -- When its games began, and so took from the team's allowance.
    charged INTEGER
) STRICT;

CREATE TABLE upload (
    submission INTEGER PRIMARY KEY REFERENCES submission,
    content BLOB NOT NULL
) STRICT;

-- The report of `ares check`, as JSON.
CREATE TABLE report (
    submission INTEGER PRIMARY KEY REFERENCES submission,
    findings TEXT NOT NULL
) STRICT;

-- The last row is in force. New worlds and new rules each add one.
CREATE TABLE ladder (
    id INTEGER PRIMARY KEY,
    begun INTEGER NOT NULL,
    secret INTEGER NOT NULL,
    -- The hash of the course's rules and settings.
    terms TEXT NOT NULL,
    -- JSON, once the anchors have played: their scores, and how many games there are.
    outline TEXT,
    -- JSON, once they are drawn: the name and the text of each.
    worlds TEXT
) STRICT;

-- Worked out from the stored games, and again at each start. Both are JSON.
CREATE TABLE score (
    submission INTEGER NOT NULL REFERENCES submission,
    ladder INTEGER NOT NULL REFERENCES ladder,
    summary TEXT NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (submission, ladder)
) STRICT;

-- The final's feedback and marks, as they were when staff released them.
CREATE TABLE released_page (team INTEGER PRIMARY KEY REFERENCES team, page TEXT NOT NULL) STRICT;
CREATE TABLE released_mark (
    person INTEGER PRIMARY KEY REFERENCES person,
    team INTEGER NOT NULL REFERENCES team,
    mark TEXT NOT NULL
) STRICT;

-- Whatever was done that can change a mark.
CREATE TABLE event (
    id INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    who TEXT NOT NULL,
    what TEXT NOT NULL
) STRICT;
