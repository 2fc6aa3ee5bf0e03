//! Another server's wait while one member sends each of the worst loads, and the bot's peak memory.
//!
//! Memory is read from `/proc`, so it needs Linux.

#[expect(dead_code, unused_imports, reason = "the tests use the rest of the stand-in")]
#[path = "../tests/standin/mod.rs"]
mod standin;

use std::cell::Cell;
use std::time::{Duration, Instant};

use serde_json::json;
use standin::loads::{self, MEMBER, NEIGHBOUR, neighbour_plays};
use standin::{Person, World};

/// The longest wait for each of the neighbour's three actions, over rounds until `is_over`.
async fn slowest(world: &World, mut is_over: impl FnMut() -> bool) -> [Duration; 3] {
    let mut slowest = [Duration::ZERO; 3];
    loop {
        for (slowest, answer) in slowest.iter_mut().zip(neighbour_plays(world).await) {
            *slowest = answer.finished_after.expect("it is finished").max(*slowest);
        }
        if is_over() {
            return slowest;
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let mut rounds = 0..20;
    let idle = slowest(&World::start().await, || rounds.next().is_none()).await;
    let [roll, typing, add] = idle.map(|it| it.as_millis());
    println!("{:33} results seconds  roll ms typing ms add ms  × idle peak MB", "load");
    println!("{:33} {:15} {roll:>8} {typing:>9} {add:>6}", "none", "");
    for load in loads::all(1) {
        let world = load.prepare().await;
        let is_over = Cell::new(false);
        let start = Instant::now();
        let send = async {
            let results = load.send(&world).await.len();
            is_over.set(true);
            (results, start.elapsed().as_secs_f64())
        };
        let ((results, seconds), waits) = tokio::join!(send, slowest(&world, || is_over.get()));
        let [worst, worst_idle] = [waits, idle].map(|it| it.into_iter().max().unwrap_or_default());
        let [roll, typing, add] = waits.map(|it| it.as_millis());
        println!(
            "{:33} {results:>4}/{:<2} {seconds:>7.1} {roll:>8} {typing:>9} {add:>6} {:>7.1} {:>7.0}",
            load.name,
            load.times,
            worst.div_duration_f64(worst_idle),
            world.bot.megabytes("VmHWM"),
        );
    }
    for servers in [1, 20] {
        among_heavy_senders(servers).await;
    }
}

/// What becomes of a neighbour's sampled odds while 20 people each ask for the largest sample.
async fn among_heavy_senders(servers: u64) {
    let world = World::start().await;
    let heavy = json!({ "dice": "1000d6", "sample": 1_000_000 });
    let senders = (0..20).map(|at| Person { id: 100 + at, ..MEMBER.in_server(900 + at % servers) });
    for mut sent in Vec::from_iter(senders.map(|it| world.send_slash(it, "odds", heavy.clone()))) {
        sent.wait_for(|answer| answer.acknowledged_after.is_some()).await.expect("it is pending");
    }
    let asked =
        world.slash(NEIGHBOUR, "odds", json!({ "dice": "4d6kh3", "sample": 100_000 })).await;
    let seconds = asked.finished_after.expect("it is finished").as_secs_f64();
    let result = if asked.picture().is_some() { "the odds" } else { "busy" };
    println!("20 heavy senders in {servers} server(s): {result} after {seconds:.2} s");
}
