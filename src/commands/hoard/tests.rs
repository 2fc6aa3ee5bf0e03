use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::ledger::Ledger;
use super::log;
use super::take::Take;
use crate::app::reply::Request;
use crate::app::{App, Call, Caller, Command, Error};
use crate::base::ids::{Realm, UserId};
use crate::base::random::{Generator, Seed};
use crate::commands::run;
use crate::party::hoard::Deed;
use crate::table::Item;

fn any_change(random: &mut Generator) -> Request {
    let mut pick = |all: &[&'static str]| all[random.below(all.len() as u64) as usize];
    let items = pick(&["7 gp", "2 Shields", "shield, 30 gp", "3 sp, 3 sp"]);
    let holder = pick(&["party", "Ana", "ana", "cart"]);
    let (command, options) = match pick(&["add", "take", "remove", "give", "split", "read", "undo"])
    {
        "take" => {
            let haul = [("gp", 11), ("shields", 2)].map(|(text, quantity)| Item {
                text: text.into(),
                quantity,
                is_amount: true,
            });
            return Take::of(haul.iter()).unwrap().request();
        }
        "read" => ("book read".into(), json!({ "readings": "3 bulk", "stake": "2 shields" })),
        verb => (
            format!("hoard {verb}"),
            json!({ "items": items, "holder": holder, "to": holder, "among": "Ana, cart, party" }),
        ),
    };
    let Value::Object(options) = options else { unreachable!() };
    Request { command, options }
}

#[tokio::test(flavor = "multi_thread")]
async fn whatever_several_people_do_at_once_each_holder_has_the_sum_of_the_log() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = Seed::new("hoard").generator();
    let app = Arc::new(App::new(
        format!("sqlite://{}/test.db", folder.path().display()).parse().unwrap(),
    ));
    let mut deeds = Vec::new();
    for realm in (1..=4).map(Realm::Server) {
        for round in 0..25 {
            let caller = |id| Caller {
                user: UserId(id),
                manages_realm: id == 1,
                ..Caller::host(realm, Some(Seed::new(format!("{round} {id}"))))
            };
            let calls = [1, 2, 3, 4].map(|id| Call::new(Arc::clone(&app), caller(id)));
            for outcome in
                join_all(calls.iter().map(|call| run(any_change(&mut random), call))).await
            {
                assert!(matches!(outcome, Ok(_) | Err(Error::Refused(_))), "{:?}", outcome.err());
            }

            let ledger = Ledger::read(&calls[0]).await.unwrap();
            let mut read = app.store().await.unwrap().begin_read(realm).await.unwrap();
            let names = log::names(&mut read).await.unwrap();
            let entries = log::decoded(&log::fetch(&mut read, &names).await.unwrap()).unwrap();
            // The sum of some changes of each person's is no moment of the hoard's past.
            let is_whole = entries.iter().all(|entry| entry.deed != Deed::Earlier);
            let mut sums = BTreeMap::new();
            for entry in entries.into_iter().rev() {
                deeds.push(entry.deed);
                for it in entry.moves {
                    *sums.entry((it.holder.to_lowercase(), it.lot.key())).or_insert(0) +=
                        it.lot.quantity;
                }
                assert!(!is_whole || sums.values().all(|&sum| sum >= 0));
            }
            assert!(sums.values().all(|&sum| sum >= 0));
            sums.retain(|_, sum| *sum != 0);
            let holders = ledger.hoard.holders();
            let held = holders.flat_map(|it| {
                it.lots().into_iter().map(|lot| ((it.name.to_lowercase(), lot.key()), lot.quantity))
            });
            assert_eq!(sums, held.collect());
        }
    }
    assert!(
        [Deed::Take, Deed::Give, Deed::Split, Deed::Gamble, Deed::Undo, Deed::Earlier]
            .iter()
            .all(|it| deeds.contains(it))
    );
}
