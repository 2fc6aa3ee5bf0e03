-- The dialect in which the realm's dice are typed.
ALTER TABLE settings ADD COLUMN dialect TEXT NOT NULL DEFAULT 'oddtome';
