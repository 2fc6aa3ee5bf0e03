-- One row for each loot table. A deleted table keeps its row for as long as it can be undone.
-- Names are not unique: refusing the name of a secret table would give it away.
CREATE TABLE loot_tables (
    id           INTEGER PRIMARY KEY,
    realm        TEXT NOT NULL,
    name         TEXT NOT NULL,
    name_key     TEXT NOT NULL,
    -- Of the tables with one name, the lowest took it first.
    name_rank    BIGINT NOT NULL,
    -- A JSON list of the names that it had before, which links still follow.
    former_names TEXT NOT NULL,
    maker        BIGINT NOT NULL,
    deleted      BOOLEAN NOT NULL,
    -- New and random with each definition, so that no cache can take one for another.
    revision     BIGINT NOT NULL,
    -- JSON of what lists and access checks need from the definition.
    summary      TEXT NOT NULL,
    -- What counts against the realm's quota.
    bytes        BIGINT NOT NULL,
    -- One bit for each card that is out of a deck.
    drawn        BLOB NOT NULL
);

CREATE INDEX loot_tables_by_name ON loot_tables (realm, name_key);

-- Apart from the row above, so that drawing a card does not rewrite megabytes.
CREATE TABLE loot_definitions (
    table_id   INTEGER PRIMARY KEY REFERENCES loot_tables (id) ON DELETE CASCADE,
    definition TEXT NOT NULL
);

-- A table as it was before each of its latest changes.
CREATE TABLE loot_undo (
    id         INTEGER PRIMARY KEY,
    table_id   BIGINT NOT NULL REFERENCES loot_tables (id) ON DELETE CASCADE,
    realm      TEXT NOT NULL,
    change     TEXT NOT NULL,
    author     BIGINT NOT NULL,
    made_at    BIGINT NOT NULL,
    bytes      BIGINT NOT NULL,
    name       TEXT NOT NULL,
    drawn      BLOB NOT NULL,
    -- NULL if the change made the table.
    definition TEXT
);

CREATE INDEX loot_undo_by_table ON loot_undo (table_id, id);
CREATE INDEX loot_undo_by_realm ON loot_undo (realm, id, bytes);
CREATE INDEX loot_undo_by_age ON loot_undo (made_at);
