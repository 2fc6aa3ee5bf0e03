ALTER TABLE settings ADD COLUMN brief BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE settings ADD COLUMN typed BOOLEAN NOT NULL DEFAULT FALSE;

-- Whatever is small enough to be read and written whole, as JSON.
CREATE TABLE documents (
    realm      TEXT NOT NULL,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    -- Whom it is about, if it goes when they are forgotten.
    person     BIGINT,
    expires_at BIGINT,
    bytes      BIGINT NOT NULL,
    json       TEXT NOT NULL,
    PRIMARY KEY (realm, kind, name)
);
CREATE INDEX documents_by_person ON documents (person) WHERE person IS NOT NULL;
CREATE INDEX documents_by_expiry ON documents (expires_at) WHERE expires_at IS NOT NULL;
