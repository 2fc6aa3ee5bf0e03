use futures_util::future::join_all;

use super::engine::sql;
use super::{Store, copy};
use crate::base::ids::Realm;

pub async fn open(folder: &tempfile::TempDir) -> Store {
    Store::open(&super::Location::file(&folder.path().join("test.db"))).await.unwrap()
}

#[tokio::test]
async fn a_change_that_is_dropped_or_fails_leaves_nothing_and_spoils_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder).await;
    let change = async |number: u64| {
        let mut change = store.begin_change(Realm::Server(number)).await.unwrap();
        change.save_macro("hit", "d20").await.unwrap();
        match number % 3 {
            0 => change.commit().await.unwrap(),
            1 => assert_eq!(change.macros().await.unwrap().len(), 1),
            _ => {
                let faulty = sql("INSERT INTO macros (realm) VALUES ('')");
                if number.is_multiple_of(2) {
                    assert!(faulty.count_changes(&mut change).await.is_err());
                } else {
                    faulty.execute(&mut change).await.unwrap();
                }
                assert!(change.commit().await.is_err());
            }
        }
        // A change is there for every reader as soon as it is confirmed.
        store.read(Realm::Server(number)).macros().await.unwrap().len()
    };
    assert_eq!(join_all((0..90).map(change)).await, [1, 0, 0].repeat(30));
    let count = sql("SELECT COUNT(*) FROM macros").one::<u64>(&mut store.readers()).await;
    assert_eq!(count.unwrap(), 30);
}

#[tokio::test]
async fn no_change_is_confirmed_if_sqlite_has_rolled_it_back() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(&folder).await;
    let change = async |number: u64| {
        let mut change = store.begin_change(Realm::Server(number)).await?;
        change.save_macro("hit", "d20").await?;
        if number % 4 == 2 {
            // It takes back the whole transaction, as a full disk does.
            sql("INSERT OR ROLLBACK INTO macros (realm) VALUES ('')").execute(&mut change).await?;
        }
        change.commit().await
    };
    for (number, outcome) in (0..).zip(join_all((0..40).map(change)).await) {
        let saved = store.read(Realm::Server(number)).macros().await.unwrap();
        assert_eq!(outcome.is_ok(), saved.len() == 1, "{number}");
    }
    change(100).await.unwrap();
}

#[tokio::test]
async fn a_copy_knows_every_table() {
    let folder = tempfile::tempdir().unwrap();
    let tables = sql(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> '_sqlx_migrations' ORDER BY name",
    );
    let mut known = copy::TABLES.map(|(name, _)| name);
    known.sort_unstable();
    assert_eq!(tables.all::<String>(&mut open(&folder).await.readers()).await.unwrap(), known);
}
