-- A person's own macros are in their own realm, and so go wherever they do.
CREATE TABLE macros (
    realm TEXT NOT NULL,
    name  TEXT NOT NULL,
    dice  TEXT NOT NULL,
    PRIMARY KEY (realm, name)
);
