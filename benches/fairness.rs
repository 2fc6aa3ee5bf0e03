//! Another server's wait while one member sends each of the worst loads, and the bot's peak memory.
//!
//! Memory is read from `/proc`, so it needs Linux.

#[expect(dead_code, unused_imports, reason = "the tests use the rest of the stand-in")]
#[path = "../tests/standin/mod.rs"]
mod standin;

use std::cell::Cell;
use std::time::{Duration, Instant};

use standin::World;
use standin::loads::{self, neighbour_plays};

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
        let (world, is_over, start) = (load.prepare().await, Cell::new(false), Instant::now());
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
}
