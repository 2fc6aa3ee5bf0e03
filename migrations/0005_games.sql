-- A realm's own games, each as the text of its file.
CREATE TABLE games (
    realm  TEXT NOT NULL,
    word   TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (realm, word)
);
