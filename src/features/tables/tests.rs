//! Saving several tables at once, and the quota in bytes, which takes too much typing to reach.

use std::sync::Arc;

use super::save::save_all;
use super::visible::VisibleTables;
use crate::command::{App, Call, Caller};
use crate::ids::Realm;
use crate::reply::Block;
use crate::store::tables::{Change, MAX_BYTES, Usage};
use crate::table::{Chance, Definition, Row, Weight};

fn call_in(folder: &tempfile::TempDir) -> Call {
    let url = format!("sqlite://{}/test.db", folder.path().display());
    Call::new(Arc::new(App::new(url.parse().unwrap())), Caller::host(Realm::Local, None))
}

fn of_rows(lengths: impl IntoIterator<Item = usize>) -> Definition {
    let row = |length| Row { text: "a".repeat(length), chance: Chance::Weight(Weight::ONE) };
    Definition { rows: lengths.into_iter().map(row).collect(), ..Definition::default() }
}

/// The error is the first line of the refusal.
async fn save(call: &Call, tables: Vec<(String, Definition)>) -> Result<(), String> {
    let names = tables.iter().map(|(name, _)| name.parse().unwrap()).collect();
    let saved = save_all(call, Change::Import, names, move |at, _| Ok(tables[at].1.clone())).await;
    saved.map(drop).map_err(|error| match &error.into_reply().blocks[0] {
        Block::Line(line) => format!("{line:?}"),
        other => panic!("{other:?} is no refusal"),
    })
}

async fn usage(call: &Call) -> Usage {
    VisibleTables::to_read(call).await.unwrap().unwrap().transaction.table_usage().await.unwrap()
}

#[tokio::test]
async fn one_bad_table_keeps_the_others_from_being_saved() {
    let folder = tempfile::tempdir().unwrap();
    let call = call_in(&folder);
    let tables = vec![("good".into(), of_rows([1])), ("bad".into(), of_rows([4_001]))];
    assert!(save(&call, tables).await.unwrap_err().contains("In “bad”: A row may have"));
    let twins = vec![("twin".into(), of_rows([1])), ("TWIN".into(), of_rows([1]))];
    assert!(save(&call, twins).await.unwrap_err().contains("Two tables are called"));
    assert_eq!(usage(&call).await.tables, 0);
}

#[tokio::test]
async fn tables_may_take_fifty_megabytes_and_history_gives_way_to_them() {
    let folder = tempfile::tempdir().unwrap();
    let call = call_in(&folder);
    let last = |extra: usize| {
        let lengths = (0..500).map(|row| 1 + extra / 500 + usize::from(row < extra % 500));
        vec![("last".to_owned(), of_rows(lengths))]
    };
    save(&call, (0..24).map(|n| (format!("t{n}"), of_rows([4_000; 500]))).collect()).await.unwrap();
    save(&call, last(0)).await.unwrap();
    let room = (MAX_BYTES - usage(&call).await.bytes) as usize;

    let refusal = save(&call, last(room + 1)).await.unwrap_err();
    assert!(refusal.contains("(50,000,000 bytes), and this would make 50,000,001"), "{refusal}");
    save(&call, last(room)).await.unwrap();
    assert_eq!(usage(&call).await, Usage { tables: 25, bytes: MAX_BYTES });
    let (mut visible, stored) = VisibleTables::reading(&call, "last").await.unwrap();
    assert_eq!(visible.transaction.history(&stored.info).await.unwrap(), []);
}
