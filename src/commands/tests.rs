//! Each declaration agrees with its command's struct.

use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::app::reply::Options;
use crate::app::{App, Caller, Kind, Place};
use crate::base::ids::Realm;

fn samples(kind: Kind) -> Vec<Value> {
    match kind {
        Kind::Text | Kind::Count => vec![json!("text")],
        Kind::Flag | Kind::Switch => vec![json!(true)],
        Kind::Integer => vec![json!(i64::MIN)],
        Kind::Role | Kind::Person => vec![json!(u64::MAX)],
        Kind::Choice(words) => words.iter().map(|word| json!(word)).collect(),
        // These have no field.
        Kind::File | Kind::Piped | Kind::Output => Vec::new(),
    }
}

#[test]
fn every_option_has_a_field_of_its_kind() {
    let call = Call::new(Arc::new(App::without_database()), Caller::host(Realm::Local, None));
    for command in commands() {
        let options = command.options(Place::Chat).chain(command.options(Place::Terminal));
        let options = options.filter(|option| !samples(option.kind).is_empty());
        let required = options.clone().filter(|option| option.is_required);
        let least: Options =
            required.map(|it| (it.name.into(), samples(it.kind).remove(0))).collect();
        assert!((command.start)(least.clone(), &call).is_some(), "{}", command.path);
        assert!(!command.description.is_empty() && !command.examples.is_empty());
        for option in options {
            let takes = |value| {
                let options = least.clone().into_iter().chain([(option.name.into(), value)]);
                (command.start)(options.collect(), &call).is_some()
            };
            // Only an option that has no field takes a value of no kind.
            let fits = samples(option.kind).into_iter().all(takes) && !takes(json!([[]]));
            assert!(fits, "{} {}", command.path, option.name);
        }
    }
}
