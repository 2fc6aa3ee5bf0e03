-- Whether a snapshot is of someone else's work, which its author's later changes must not evict.
ALTER TABLE loot_undo ADD COLUMN holds_others_work BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE loot_undo SET holds_others_work = TRUE WHERE definition IS NOT NULL AND author <> COALESCE(
    (SELECT earlier.author FROM loot_undo AS earlier
     WHERE earlier.table_id = loot_undo.table_id AND earlier.id < loot_undo.id
     ORDER BY earlier.id DESC LIMIT 1),
    (SELECT maker FROM loot_tables WHERE id = loot_undo.table_id));
DROP INDEX loot_undo_by_realm;
CREATE INDEX loot_undo_by_share
    ON loot_undo (realm, author, id, table_id, bytes, holds_others_work, change);

-- Rises with each write, so that a change can be worked out with no lock held.
ALTER TABLE documents ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
-- Whose share of the realm it takes.
ALTER TABLE documents ADD COLUMN author BIGINT;
-- Whether it is kept only for an undo, and so may give way.
ALTER TABLE documents ADD COLUMN is_over BOOLEAN NOT NULL DEFAULT FALSE;
-- The JSON of both kinds starts with that person's id.
UPDATE documents SET author = CAST(SUBSTR(json, LENGTH('{"author":{"person":') + 1, 20) AS BIGINT)
WHERE kind IN ('fight', 'hoard entry');
UPDATE documents SET is_over = TRUE WHERE kind = 'fight' AND json LIKE '%"is_over":true},"history"%';
CREATE INDEX documents_by_author
    ON documents (realm, kind, author, expires_at, name, bytes, is_over) WHERE author IS NOT NULL;
