//! Saving several tables at once, and the quota in bytes, which takes too much typing to reach.

use std::sync::Arc;

use super::job::with_tables;
use super::quota::MAX;
use crate::app::reply::Block;
use crate::app::{App, Call, Caller};
use crate::base::ids::Realm;
use crate::store::tables::{Change, Usage};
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
    let saved = with_tables(call, move |visible| {
        tables.iter().try_for_each(|(name, definition)| {
            visible.save(&name.parse()?, Change::Import, None, |_| Ok(definition.clone())).map(drop)
        })
    });
    saved.await.map_err(|error| match &error.into_reply().blocks[0] {
        Block::Line(line) => format!("{line:?}"),
        other => panic!("{other:?} is no refusal"),
    })
}

async fn usage(call: &Call) -> Usage {
    call.store()
        .await
        .unwrap()
        .read(Realm::Local)
        .standing_of(call.caller.user)
        .await
        .unwrap()
        .realm
}

#[tokio::test]
async fn one_bad_table_keeps_the_others_from_being_saved() {
    let folder = tempfile::tempdir().unwrap();
    let call = call_in(&folder);
    let tables = vec![("good".into(), of_rows([1])), ("bad".into(), of_rows([4_001]))];
    assert!(save(&call, tables).await.unwrap_err().contains("In “bad”: A row may have"));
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
    let room = (MAX.bytes - usage(&call).await.bytes) as usize;

    let refusal = save(&call, last(room + 1)).await.unwrap_err();
    assert!(refusal.contains("(50,000,000 bytes), and this would make 50,000,001"), "{refusal}");
    save(&call, last(room)).await.unwrap();
    assert_eq!(usage(&call).await, Usage { tables: 25, bytes: MAX.bytes });
    let id = with_tables(&call, |tables| Ok(tables.require("last")?.id)).await.unwrap();
    assert_eq!(call.store().await.unwrap().history(id).await.unwrap(), []);
}
