-- A realm is whose data a row is: 'server:<id>', 'person:<id>', or 'local' for the terminal.

CREATE TABLE settings (
    realm   TEXT PRIMARY KEY,
    charts  TEXT NOT NULL DEFAULT 'always',
    gm_role BIGINT
);

-- What a button or form does, when that is too long or too private to travel in its id.
CREATE TABLE buttons (
    id         TEXT PRIMARY KEY,
    realm      TEXT NOT NULL,
    owner      BIGINT NOT NULL,
    payload    TEXT NOT NULL,
    used       BOOLEAN NOT NULL DEFAULT FALSE,
    created_at BIGINT NOT NULL
);

CREATE INDEX buttons_by_age ON buttons (created_at);
