use super::*;
use crate::store::{Timestamp, UserId};

const ANA: UserId = UserId(1);

async fn open(folder: &tempfile::TempDir) -> Store {
    let url = format!("sqlite://{}/test.db", folder.path().display());
    Store::open(&url.parse().unwrap()).await.unwrap()
}

fn saying(text: &str) -> Version {
    Version::new(Definition { default: text.into(), ..Definition::default() }).unwrap()
}

fn record(made_at: Timestamp) -> Record {
    Record { change: Change::Row, author: ANA, made_at }
}

async fn text_in(store: &Store) -> String {
    let mut shelf = store.read_tables(Realm::Local).await.unwrap();
    let entry = shelf.entries().await.unwrap().remove(0);
    shelf.load(entry).await.unwrap().table.text_of(0).to_owned()
}

#[tokio::test]
async fn a_cached_table_is_never_stale() {
    let folder = tempfile::tempdir().unwrap();
    let (ours, theirs) = (open(&folder).await, open(&folder).await);
    let mut shelf = ours.change_tables(Realm::Local).await.unwrap();
    let first = shelf.create("loot".parse().unwrap(), ANA, saying("first")).await.unwrap().entry;
    shelf.commit().await.unwrap();

    let mut abandoned = ours.change_tables(Realm::Local).await.unwrap();
    abandoned.write(first.clone(), saying("abandoned")).await.unwrap();
    drop(abandoned);
    assert_eq!(text_in(&ours).await, "first");

    // Another process makes a table with the same name and, once the first is gone, the same id.
    let mut shelf = theirs.change_tables(Realm::Local).await.unwrap();
    shelf.delete(&first).await.unwrap();
    shelf.trim_history(0).await.unwrap();
    let second = shelf.create(first.name.clone(), ANA, saying("second")).await.unwrap().entry;
    shelf.commit().await.unwrap();
    assert!(second.is(&first));
    assert_eq!(text_in(&ours).await, "second");
}

#[tokio::test]
async fn history_gives_way_oldest_first_to_depth_room_and_age() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder).await;
    let mut shelf = store.change_tables(Realm::Local).await.unwrap();
    let entry = shelf.create("loot".parse().unwrap(), ANA, saying("a")).await.unwrap().entry;
    for second in 1..=21 {
        shelf.remember(&entry, record(Timestamp(second))).await.unwrap();
    }
    let oldest = |history: Vec<Record>| history.last().map(|record| record.made_at.0);
    assert_eq!(oldest(shelf.history(&entry).await.unwrap()), Some(2));

    let each = shelf.usage().await.unwrap().bytes;
    shelf.trim_history(3 * each).await.unwrap();
    assert_eq!(oldest(shelf.history(&entry).await.unwrap()), Some(19));
    shelf.trim_history(3 * each - 1).await.unwrap();
    assert_eq!(oldest(shelf.history(&entry).await.unwrap()), Some(20));
    shelf.delete(&entry).await.unwrap();
    shelf.commit().await.unwrap();

    for (second, is_kept) in [(21, true), (22, false)] {
        store.expire(Timestamp(second).days_earlier(-UNDO_DAYS)).await.unwrap();
        let mut shelf = store.read_tables(Realm::Local).await.unwrap();
        assert_eq!(shelf.deleted(None).await.unwrap().len(), usize::from(is_kept));
    }
}
