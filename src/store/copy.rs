//! Copying a whole database, from either engine to either.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use futures_util::TryStreamExt;

use super::StoreError;
use super::engine::{Connection, Engine, Location, Value, script, sql};

/// Every table, each after those that it refers to, and its key. A test holds this to the schema.
pub(super) const TABLES: [(&str, &str); 10] = [
    ("application", "id"),
    ("servers", "id"),
    ("settings", "realm"),
    ("macros", "realm, name"),
    ("games", "realm, word"),
    ("documents", "realm, kind, name"),
    ("buttons", "id"),
    ("loot_tables", "id"),
    ("loot_definitions", "table_id"),
    ("loot_undo", "id"),
];

/// What one statement inserts at most.
const MAX_BATCH_ROWS: usize = 500;
const MAX_BATCH_BYTES: usize = 1 << 20;

/// Either side may wait on the other for as long as the largest table takes.
const NO_HURRY: &str = "SET idle_in_transaction_session_timeout = 0";

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Source(StoreError),
    #[error("the copy could not be written: {0}")]
    Target(StoreError),
    #[error("the destination holds data already, and a copy never overwrites")]
    NotEmpty,
    #[error("a row of {0} is damaged, so nothing was copied")]
    Damaged(&'static str),
    #[error("the copy of {0} differs from the original, so nothing was copied")]
    Differs(&'static str),
}

type Result<T> = std::result::Result<T, CopyError>;

/// Writes a consistent copy to a new SQLite file, without stopping any writer.
pub async fn back_up(source: &Location, file: &str) -> Result<()> {
    if source.engine() == Engine::Postgres {
        return copy(source, &Location::file(Path::new(file))).await.map(drop);
    }
    // This takes a file of any format as it is.
    let mut connection = source.connect_to_read().await.map_err(CopyError::Source)?;
    let written = sql("VACUUM INTO $1").bind(file).execute(&mut connection).await;
    written.map_err(|error| match error {
        StoreError::Unwritable => CopyError::Target(error),
        _ => CopyError::Source(error),
    })?;
    connection.close().await.map_err(CopyError::Source)
}

/// Copies one moment of `source` into an empty database, all or nothing, and counts the rows.
pub async fn copy(source: &Location, target: &Location) -> Result<u64> {
    let mut from = open_source(source).await.map_err(CopyError::Source)?;
    let mut to =
        open_target(target).await.map_err(CopyError::Target)?.ok_or(CopyError::NotEmpty)?;
    let mut count = 0;
    for table @ (name, _) in TABLES {
        let original = scan(&mut from, table, CopyError::Source, Some(&mut to)).await?;
        if scan(&mut to, table, CopyError::Target, None).await? != original {
            return Err(CopyError::Differs(name));
        }
        count += original.rows;
    }
    let commit = target.engine().pick(
        "COMMIT",
        "SELECT setval('loot_tables_id_seq', MAX(id)) FROM loot_tables;
         SELECT setval('loot_undo_id_seq', MAX(id)) FROM loot_undo; COMMIT",
    );
    script(commit).execute(&mut to).await.map_err(CopyError::Target)?;
    to.close().await.map_err(CopyError::Target)?;
    from.close().await.map_err(CopyError::Source).map(|()| count)
}

async fn open_source(source: &Location) -> super::Result<Connection> {
    if source.format().await? == 0 {
        return Err(StoreError::Missing);
    }
    source.prepare().await?;
    let mut connection = source.connect().await?;
    if source.engine() == Engine::Postgres {
        script(NO_HURRY).execute(&mut connection).await?;
    }
    script(source.engine().snapshot()).execute(&mut connection).await?;
    Ok(connection)
}

/// In a transaction that keeps every other writer out. `None` if it holds data.
async fn open_target(target: &Location) -> super::Result<Option<Connection>> {
    // One of an earlier format has been in use, and is not to be migrated only to be refused.
    match target.format().await {
        Ok(format) if format == 0 || format == target.engine().latest_format() => {
            target.prepare().await?
        }
        Ok(_) | Err(StoreError::Foreign | StoreError::Newer { .. }) => return Ok(None),
        Err(error) => return Err(error),
    }
    let mut connection = target.connect().await?;
    let names = TABLES.map(|(name, _)| name);
    let lock = format!("{NO_HURRY}; BEGIN; LOCK {} IN EXCLUSIVE MODE", names.join(", "));
    script(target.engine().pick("BEGIN IMMEDIATE".into(), lock)).execute(&mut connection).await?;
    let has_rows = names.map(|name| format!("EXISTS (SELECT 1 FROM {name})")).join(" OR ");
    let has_rows: bool = sql("SELECT").then(&has_rows).one(&mut connection).await?;
    Ok((!has_rows).then_some(connection))
}

/// What all of a table's rows come to.
#[derive(PartialEq)]
struct Digest {
    rows: u64,
    hash: u64,
}

/// Reads a table in order of its key, and inserts the rows into `target` if there is one.
async fn scan(
    connection: &mut Connection,
    (table, key): (&'static str, &str),
    blame: fn(StoreError) -> CopyError,
    mut target: Option<&mut Connection>,
) -> Result<Digest> {
    let query = sql(format!("SELECT * FROM {table} ORDER BY {key}"));
    let mut steps = connection.stream(&query);
    let mut rows = 0;
    let mut hasher = DefaultHasher::new();
    let mut batch = Vec::new();
    let mut bytes = 0;
    while let Some(step) = steps.try_next().await.map_err(|error| blame(error.into()))? {
        let Some(row) = step.right() else { continue };
        let row = row.into_values().or(Err(CopyError::Damaged(table)))?;
        row.hash(&mut hasher);
        rows += 1;
        bytes += row.iter().map(|(_, value)| value.size()).sum::<usize>();
        batch.push(row);
        if batch.len() == MAX_BATCH_ROWS || bytes > MAX_BATCH_BYTES {
            insert(target.as_deref_mut(), table, std::mem::take(&mut batch)).await?;
            bytes = 0;
        }
    }
    insert(target, table, batch).await?;
    Ok(Digest { rows, hash: hasher.finish() })
}

/// The columns are not named, since the digest shows whether each value met its own.
async fn insert(
    target: Option<&mut Connection>,
    table: &str,
    rows: Vec<Vec<(String, Value)>>,
) -> Result<()> {
    let Some(target) = target.filter(|_| !rows.is_empty()) else { return Ok(()) };
    let rows = rows.into_iter().map(|row| row.into_iter().map(|(_, value)| value));
    sql("INSERT INTO").then(table).values(rows).execute(target).await.map_err(CopyError::Target)
}
