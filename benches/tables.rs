//! Draws from long tables: the machine against rand's `WeightedIndex`, and a whole `/pm choose`
//! in the running bot on 10,000 rows against 10.

#[expect(dead_code, unused_imports, reason = "the tests use the rest of the stand-in")]
#[path = "../tests/standin/mod.rs"]
mod standin;
mod support;

use oddtome::{Machine, Probability, Seed};
use rand::SeedableRng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::json;
use standin::{GM, World};
use support::{seconds_per_call, shown};

const SHORT: u64 = 10;
const LONG: u64 = 10_000;
const COMMANDS: usize = 301;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Weights,
    DieWithModifier,
    Deck,
    Nested,
}

fn weight(row: u64) -> u64 {
    1 + row * 7_919 % 100
}

/// The chances are the same whatever `scale` is, nearly, but their denominator grows with it.
fn machine_against_weighted_index(scale: u128) {
    let weights = (0..LONG).map(weight);
    let shares = weights.clone().map(|weight| (u128::from(weight) * scale) | u128::from(scale > 1));
    let total: u128 = shares.clone().sum();
    let chances = shares.flat_map(|share| Probability::new(share, total));
    let machine = Machine::with_choices(chances).expect("the weights have one denominator");
    let index = WeightedIndex::new(weights).expect("the weights are above 0");

    let mut ours = Seed::new("bench").generator();
    let mut theirs = Xoshiro256PlusPlus::seed_from_u64(20);
    let ours = seconds_per_call(|| machine.choose(&mut ours));
    let theirs = seconds_per_call(|| index.sample(&mut theirs));
    let bits = total.ilog2() + 1;
    let ratio = ours / theirs;
    let ours = shown(ours);
    let theirs = shown(theirs);
    println!("Machine, {bits}-bit denominator: {ours}, WeightedIndex {theirs}: {ratio:.2} times");
}

/// Imports a table of this kind and size, and returns its name.
async fn prepare(world: &World, kind: Kind, rows: u64) -> String {
    let line = |row| match kind {
        Kind::Weights | Kind::Deck => format!("{},Treasure number {row}\n", weight(row)),
        Kind::DieWithModifier => format!("{row},Treasure number {row}\n"),
        Kind::Nested => format!("{},[[2d6]] gp and [[Weights {rows}]]\n", weight(row)),
    };
    let header = if kind == Kind::DieWithModifier { format!("d{rows}") } else { "weight".into() };
    let text = format!("{header},result\n{}", (1..=rows).map(line).collect::<String>());
    let (table, file) = (format!("{kind:?} {rows}"), world.discord.attach("table.csv", text));
    let imported = world.slash(GM, "pm import", json!({ "file": file, "table": table })).await;
    assert!(imported.picture().is_some(), "{}", imported.text());
    if kind == Kind::Deck {
        world.slash(GM, "pm settings", json!({ "table": table, "style": "deck" })).await;
    }
    table
}

/// The seconds from one command's leaving the gateway to its picture's arrival.
async fn choose(world: &World, kind: Kind, table: &str) -> f64 {
    let mut options = json!({ "table": table });
    if kind == Kind::DieWithModifier {
        options["modifier"] = json!(2);
    }
    let answer = world.slash(GM, "pm choose", options).await;
    assert!(answer.picture().is_some(), "{}", answer.text());
    answer.finished_after.expect("the answer is finished").as_secs_f64()
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    machine_against_weighted_index(1);
    machine_against_weighted_index(1 << 100);

    let world = World::start().await;
    for kind in [Kind::Weights, Kind::DieWithModifier, Kind::Deck, Kind::Nested] {
        let short = prepare(&world, kind, SHORT).await;
        let long = prepare(&world, kind, LONG).await;
        let mut on_short = Vec::new();
        let mut on_long = Vec::new();
        for _ in 0..COMMANDS {
            on_short.push(choose(&world, kind, &short).await);
            on_long.push(choose(&world, kind, &long).await);
            if kind == Kind::Deck {
                world.slash(GM, "pm shuffle", json!({ "table": short })).await;
            }
        }
        let short = median(on_short);
        let long = median(on_long);
        let ratio = long / short;
        let short = shown(short);
        let long = shown(long);
        println!("/pm choose, {kind:?}: {short} on 10 rows, {long} on 10,000: {ratio:.2} times");
    }
}
