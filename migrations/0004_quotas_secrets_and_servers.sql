-- What counts against its owner's quota: the payload, and 256 so that no button is free.
ALTER TABLE buttons ADD COLUMN bytes BIGINT NOT NULL DEFAULT 0;
UPDATE buttons SET bytes = LENGTH(CAST(payload AS BLOB)) + 256;
CREATE INDEX buttons_by_owner ON buttons (owner, bytes);
CREATE INDEX buttons_by_realm ON buttons (realm);

-- As of the maker's latest change in the realm. The terminal, which is 0, is a GM everywhere.
ALTER TABLE loot_tables ADD COLUMN maker_is_gm BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE loot_tables SET maker_is_gm = TRUE WHERE maker = 0;
CREATE INDEX loot_tables_by_maker ON loot_tables (maker);

-- The table's maker before the change, if the change gave it another.
ALTER TABLE loot_undo ADD COLUMN former_maker BIGINT;
CREATE INDEX loot_undo_by_author ON loot_undo (author);
CREATE INDEX loot_undo_by_former_maker ON loot_undo (former_maker) WHERE former_maker IS NOT NULL;

-- The servers in which the application below has seen itself. No other's data ever expires.
CREATE TABLE servers (
    id         BIGINT PRIMARY KEY,
    removed_at BIGINT
);

-- One row: the Discord application that last served from this database.
CREATE TABLE application (
    id        BIGINT PRIMARY KEY,
    -- The server that its commands were last registered in, if not everywhere.
    dev_guild BIGINT
);
