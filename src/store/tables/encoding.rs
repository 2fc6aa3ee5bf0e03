//! How a table is laid out in its columns.

use serde::{Deserialize, Serialize};

use crate::ids::UserId;
use crate::store::{Result, StoreError};
use crate::table::{Access, Definition, Drawn, Revision, Style, TableInfo};

/// The JSON of the `summary` column.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub access: Access,
    pub style: Style,
    pub rows: usize,
    pub has_links: bool,
}

pub type InfoRow = (i64, String, String, i64, bool, i64, String, Vec<u8>);

pub fn infos(rows: Vec<InfoRow>) -> Result<Vec<TableInfo>> {
    let read = |(id, name, former, maker, is_deleted, revision, summary, drawn_bits): InfoRow| {
        let Summary { access, style, rows, has_links } = serde_json::from_str(&summary).ok()?;
        let (name, former_names) = (name.parse().ok()?, serde_json::from_str(&former).ok()?);
        let (maker, revision) = (UserId::from_stored(maker), Revision(revision));
        Some(TableInfo {
            id,
            name,
            former_names,
            maker,
            is_deleted,
            revision,
            access,
            style,
            rows,
            has_links,
            drawn_bits,
        })
    };
    rows.into_iter().map(read).collect::<Option<_>>().ok_or(StoreError::Unreadable("table"))
}

/// Reads a stored definition, off the async threads since it may be megabytes.
pub async fn decode<T: Send + 'static>(
    json: String,
    then: fn(Definition) -> Option<T>,
) -> Result<T> {
    let task = tokio::task::spawn_blocking(move || then(serde_json::from_str(&json).ok()?));
    task.await.ok().flatten().ok_or(StoreError::Unreadable("table"))
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a table holds only text, numbers and lists")
}

pub fn to_bits(drawn: &Drawn) -> Vec<u8> {
    let mut bytes = vec![0; drawn.last().map_or(0, |last| last / 8 + 1)];
    drawn.iter().for_each(|card| bytes[card / 8] |= 1 << (card % 8));
    bytes
}

pub fn from_bits(bytes: &[u8]) -> Drawn {
    (0..bytes.len() * 8).filter(|card| bytes[card / 8] >> (card % 8) & 1 == 1).collect()
}
