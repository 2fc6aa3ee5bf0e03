use super::*;
use crate::ids::{Realm, Timestamp, UserId};
use crate::store::Store;
use crate::table::{Definition, Table};

const ANA: UserId = UserId(1);

async fn open(folder: &tempfile::TempDir) -> Store {
    let url = format!("sqlite://{}/test.db", folder.path().display());
    Store::open(&url.parse().unwrap()).await.unwrap()
}

fn saying(text: &str) -> Table {
    Table::new(Definition { default: text.into(), ..Definition::default() }).unwrap()
}

fn record(made_at: Timestamp) -> Record {
    Record { change: Change::Row, author: ANA, made_at }
}

async fn text_in(store: &Store) -> String {
    let mut transaction = store.begin_read(Realm::Local).await.unwrap();
    let info = transaction.tables().await.unwrap().remove(0);
    transaction.load_table(info).await.unwrap().table.text_of(0).to_owned()
}

#[tokio::test]
async fn a_cached_table_is_never_stale() {
    let folder = tempfile::tempdir().unwrap();
    let (ours, theirs) = (open(&folder).await, open(&folder).await);
    let mut transaction = ours.begin_change(Realm::Local).await.unwrap();
    let first =
        transaction.create_table("loot".parse().unwrap(), ANA, saying("first")).await.unwrap().info;
    transaction.commit().await.unwrap();

    let mut abandoned = ours.begin_change(Realm::Local).await.unwrap();
    abandoned.write_table(first.clone(), saying("abandoned")).await.unwrap();
    drop(abandoned);
    assert_eq!(text_in(&ours).await, "first");

    // Another process makes a table with the same name and, once the first is gone, the same id.
    let mut transaction = theirs.begin_change(Realm::Local).await.unwrap();
    transaction.delete_table(&first).await.unwrap();
    transaction.trim_history(0).await.unwrap();
    let second =
        transaction.create_table(first.name.clone(), ANA, saying("second")).await.unwrap().info;
    transaction.commit().await.unwrap();
    assert!(second.id == first.id);
    assert_eq!(text_in(&ours).await, "second");
}

#[tokio::test]
async fn history_gives_way_oldest_first_to_depth_room_and_age() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder).await;
    let mut transaction = store.begin_change(Realm::Local).await.unwrap();
    let info =
        transaction.create_table("loot".parse().unwrap(), ANA, saying("a")).await.unwrap().info;
    for second in 1..=21 {
        transaction.remember(&info, record(Timestamp(second))).await.unwrap();
    }
    let oldest = |history: Vec<Record>| history.last().map(|record| record.made_at.0);
    assert_eq!(oldest(transaction.history(&info).await.unwrap()), Some(2));

    let each = transaction.table_usage().await.unwrap().bytes;
    transaction.trim_history(3 * each).await.unwrap();
    assert_eq!(oldest(transaction.history(&info).await.unwrap()), Some(19));
    transaction.trim_history(3 * each - 1).await.unwrap();
    assert_eq!(oldest(transaction.history(&info).await.unwrap()), Some(20));
    transaction.delete_table(&info).await.unwrap();
    transaction.commit().await.unwrap();

    for (second, is_kept) in [(21, true), (22, false)] {
        store.expire(Timestamp(second).days_earlier(-MAX_UNDO_DAYS)).await.unwrap();
        let mut transaction = store.begin_read(Realm::Local).await.unwrap();
        assert_eq!(transaction.deleted_tables(None).await.unwrap().len(), usize::from(is_kept));
    }
}
