use super::*;
use crate::base::ids::{Realm, Timestamp, UserId};
use crate::store::Transaction;
use crate::store::tests::open;
use crate::table::{Definition, Revision, Table, TableInfo};

const ANA: UserId = UserId(1);

fn record(second: i64) -> Record {
    Record { change: Change::Row, author: ANA, made_at: Timestamp(second), former_maker: None }
}

/// Saves the table with this id as its revision `second`, at that time.
async fn save(change: &mut Transaction, id: i64, second: i64) -> TableInfo {
    let info = TableInfo::blank(id, "loot".parse().unwrap(), ANA);
    let stored = info.holding(Table::new(Definition::default()).unwrap(), Revision(second));
    change.write_tables(vec![Write::saving(&stored, Some(record(second)))]).await.unwrap();
    change.tables().await.unwrap().remove(0)
}

#[tokio::test]
async fn a_definition_is_given_only_for_the_revision_that_was_listed() {
    let folder = tempfile::tempdir().unwrap();
    let ours = open(&folder).await;
    let theirs = open(&folder).await;
    let is_given = async |table: &TableInfo| {
        let found = ours.definitions(&[table]).await.unwrap();
        found.iter().any(|(revision, _)| *revision == table.revision)
    };
    let mut change = ours.begin_change(Realm::Local).await.unwrap();
    let first = save(&mut change, -1, 1).await;
    change.commit().await.unwrap();

    let abandoned = save(&mut ours.begin_change(Realm::Local).await.unwrap(), first.id, 2).await;
    assert!(is_given(&first).await);
    assert!(!is_given(&abandoned).await);

    // Another process makes a table with the same name and, once the first is gone, the same id.
    let mut change = theirs.begin_change(Realm::Local).await.unwrap();
    change
        .write_tables(vec![Write::Delete { info: first.clone(), record: record(3) }])
        .await
        .unwrap();
    change.trim_history(ANA, 0, Loss::OwnTable).await.unwrap();
    assert_eq!(save(&mut change, -1, 4).await.id, first.id);
    change.commit().await.unwrap();
    assert!(!is_given(&first).await);
}

#[tokio::test]
async fn history_gives_way_oldest_first_to_depth_room_and_age() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder).await;
    let mut change = store.begin_change(Realm::Local).await.unwrap();
    let info = save(&mut change, -1, 0).await;
    for second in 1..=21 {
        save(&mut change, info.id, second).await;
    }
    change.commit().await.unwrap();

    for (room, oldest) in [(u64::MAX, 2), (3 * info.bytes, 19), (3 * info.bytes - 1, 20)] {
        let mut change = store.begin_change(Realm::Local).await.unwrap();
        change.trim_history(ANA, room, Loss::OwnTable).await.unwrap();
        change.commit().await.unwrap();
        assert_eq!(store.history(info.id).await.unwrap().pop().unwrap().record, record(oldest));
    }

    let mut change = store.begin_change(Realm::Local).await.unwrap();
    change.write_tables(vec![Write::Delete { info, record: record(21) }]).await.unwrap();
    change.commit().await.unwrap();
    for (second, is_kept) in [(21, true), (22, false)] {
        store.expire(Timestamp(second).days_earlier(-MAX_UNDO_DAYS)).await.unwrap();
        let deleted = store.deleted_tables(Realm::Local, None).await.unwrap();
        assert_eq!(deleted.len(), usize::from(is_kept));
    }
}
