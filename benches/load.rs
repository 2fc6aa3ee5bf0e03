//! The whole bot under load: the release binary against the stand-in Discord, on one machine.
//!
//! `cargo bench --bench load` sends one round, and after `--` takes any of these:
//!
//! - a number of rounds
//! - `against=PATH`: another build takes turns with this one, and each figure is given as a ratio
//! - `steady`: rows are rewritten and not added, so the cached tables stay one size
//! - `quiet`: no one reads a billion times meanwhile
//! - `luck`: a bot that counts no luck takes turns too
//! - `two`: so do two processes that share PostgreSQL
//!
//! With `ODDTOME_TEST_POSTGRES` set, each build runs on that server too. It needs Linux.

#[expect(dead_code, unused_imports, reason = "the tests use the rest of the stand-in")]
#[path = "../tests/standin/mod.rs"]
mod standin;

use std::cell::Cell;
use std::time::{Duration, Instant};

use futures_util::future::{join, join_all};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use standin::{ANA, Answer, BORIN, Bot, Discord, Folder, GM, Person, SERVER_VARIABLE, World};

const COMMANDS: u64 = 10_000;
const SERVERS: u64 = 1_000;
const IN_FLIGHT: usize = 100;
const MICROSECONDS_A_TICK: f64 = 10_000.0;

const FIGURES: [&str; 9] = [
    "commands a second",
    "median ms",
    "99th percentile ms",
    "slowest acknowledgement ms",
    "CPU µs a command",
    "bytes a picture",
    "long books",
    "idle MB",
    "peak MB",
];

/// Of every 20 commands: 10 rolls, 4 draws, 2 new rows, and one each of the rest.
fn command(number: u64, is_steady: bool) -> (&'static str, Value) {
    const DICE: [&str; 5] = ["d20+5", "4d6kh3", "d20+7 adv >= 15", "8d6! # fireball", "fitd3"];
    // Each pass over the servers shifts the mix by one, so that every server sees all of it.
    match (number + number / SERVERS) % 20 {
        kind @ 0..9 => ("roll", json!({ "dice": DICE[kind as usize % DICE.len()] })),
        9 => ("roll", json!({ "dice": "d20+3", "private": true })),
        10..14 => ("pm choose", json!({ "table": "loot" })),
        14..16 if is_steady => {
            let text = format!("[[2d6]] gems of kind {number}");
            ("pm change", json!({ "table": "loot", "choice": "#1", "text": text }))
        }
        14..16 => (
            "pm add",
            json!({ "table": "loot", "choice": format!("[[2d6]] gems of kind {number}") }),
        ),
        16 => ("pm show", json!({ "table": "loot" })),
        17 => ("odds", json!({ "dice": "2d6+3", "versus": "d12+3" })),
        18 => ("book read", json!({ "readings": "50 bulk" })),
        _ => ("book read", json!({ "readings": "1000", "start": 20 })),
    }
}

fn game_master(number: u64) -> Person {
    // The bits above the 22nd pick the shard.
    let server = (1_000 + number % SERVERS) << 22;
    Person { id: server, ..GM }.in_server(server)
}

struct Sample {
    acknowledged: Duration,
    finished: Duration,
    picture_bytes: usize,
}

/// Every command here is owed a picture, so an apology or a "busy" stops the benchmark.
fn sample(answer: &Answer) -> Sample {
    let picture =
        answer.picture().unwrap_or_else(|| panic!("a command was lost:\n{}", answer.text()));
    let (acknowledged, finished) =
        answer.acknowledged_after.zip(answer.finished_after).expect("the answer is finished");
    Sample { acknowledged, finished, picture_bytes: picture.len() }
}

/// One way of running the bot, and what has been measured of it.
struct Contender {
    name: String,
    world: World,
    /// The process with the other shard.
    second: Option<Bot>,
    idle_megabytes: f64,
    rounds: Vec<[f64; FIGURES.len()]>,
}

impl Contender {
    async fn start(name: &str, binary: &str, folder: Folder, shards: &[&str]) -> Self {
        let discord = Discord::start().await;
        let mut bots = Vec::new();
        // Earlier releases need more of the application than this one reads.
        let more = json!({ "name": "oddtome", "description": "", "verify_key": "", "bot_public": true, "bot_require_code_grant": false });
        for (field, value) in more.as_object().into_iter().flatten() {
            discord.state().application[field] = value.clone();
        }
        for shards in shards {
            let mut bot =
                Bot::spawn_build(binary, &discord, folder.path(), &[("ODDTOME_SHARDS", shards)]);
            bot.wait_for_log("\"connected\"").await;
            bots.push(bot);
        }
        let world = World { discord, bot: bots.remove(0), folder };
        let mut it = Self {
            name: name.to_owned(),
            world,
            second: bots.pop(),
            idle_megabytes: 0.0,
            rounds: Vec::new(),
        };
        it.idle_megabytes = it.sum(|bot| bot.megabytes("VmRSS"));
        it.in_every_server("pm add", json!({ "table": "loot", "choice": "Healing potion" })).await;
        if it.world.discord.state().commands.to_string().contains("\"character\"") {
            it.in_every_server("character use", json!({ "name": "Wren" })).await;
        }
        it
    }

    async fn in_every_server(&self, path: &str, options: Value) {
        let send = |server| self.world.slash(game_master(server), path, options.clone());
        stream::iter(0..SERVERS).map(send).buffer_unordered(IN_FLIGHT).count().await;
    }

    fn sum(&self, figure: impl Fn(&Bot) -> f64) -> f64 {
        figure(&self.world.bot) + self.second.as_ref().map_or(0.0, figure)
    }

    async fn round(&mut self, is_steady: bool, readers: &[Person]) {
        let world = &self.world;
        let first = self.rounds.len() as u64 * COMMANDS;
        let start = Instant::now();
        let ticks = self.sum(Bot::cpu_ticks);
        let is_over = Cell::new(false);
        let send = async |number| {
            let (path, options) = command(number, is_steady);
            sample(&world.slash(game_master(number), path, options).await)
        };
        let play = async {
            let all = stream::iter(first..first + COMMANDS).map(send).buffer_unordered(IN_FLIGHT);
            let all: Vec<_> = all.collect().await;
            is_over.set(true);
            (all, start.elapsed(), self.sum(Bot::cpu_ticks) - ticks)
        };
        let read_books = async |&person| {
            let mut all = Vec::new();
            while !is_over.get() {
                let options = json!({ "readings": "1e9", "start": 1_000_000 });
                all.push(sample(&world.slash(person, "book read", options).await));
            }
            all
        };
        let ((mut played, elapsed, ticks), books) =
            join(play, join_all(readers.iter().map(read_books))).await;

        played.sort_unstable_by_key(|it| it.finished);
        let books = Vec::from_iter(books.into_iter().flatten());
        let slowest = played.iter().chain(&books).map(|it| it.acknowledged).max();
        let count = COMMANDS as f64;
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let figures = [
            count / elapsed.as_secs_f64(),
            milliseconds(played[played.len() / 2].finished),
            milliseconds(played[played.len() * 99 / 100].finished),
            milliseconds(slowest.unwrap_or_default()),
            ticks * MICROSECONDS_A_TICK / count,
            played.iter().map(|it| it.picture_bytes).sum::<usize>() as f64 / count,
            books.len() as f64,
            self.idle_megabytes,
            self.sum(|bot| bot.megabytes("VmHWM")),
        ];
        print_line(&self.name, figures, 0);
        self.rounds.push(figures);
    }

    fn medians(&self) -> [f64; FIGURES.len()] {
        std::array::from_fn(|at| {
            let mut all = Vec::from_iter(self.rounds.iter().map(|round| round[at]));
            all.sort_by(f64::total_cmp);
            f64::midpoint(all[(all.len() - 1) / 2], all[all.len() / 2])
        })
    }
}

fn print_line(name: &str, figures: [f64; FIGURES.len()], decimals: usize) {
    println!("| {name} | {} |", figures.map(|it| format!("{it:.decimals$}")).join(" | "));
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    const OURS: &str = env!("CARGO_BIN_EXE_oddtome");
    let words = Vec::from_iter(std::env::args());
    let has = |word: &str| words.iter().any(|it| it == word);

    let others = Vec::from_iter(words.iter().filter_map(|word| word.strip_prefix("against=")));
    let mut all = Vec::new();
    for binary in &others {
        all.push(Contender::start(binary, binary, Folder::sqlite(), &["0/1"]).await);
    }
    if has("luck") {
        let without = Contender::start("without luck", OURS, Folder::sqlite(), &["0/1"]).await;
        without.in_every_server("settings", json!({ "luck": false })).await;
        all.push(without);
    }
    all.push(Contender::start("SQLite", OURS, Folder::sqlite(), &["0/1"]).await);
    let on_sqlite = all.len();
    if let Ok(server) = std::env::var(SERVER_VARIABLE) {
        for binary in &others {
            let name = format!("{binary} on PostgreSQL");
            all.push(Contender::start(&name, binary, Folder::on(&server), &["0/1"]).await);
        }
        all.push(Contender::start("PostgreSQL", OURS, Folder::on(&server), &["0/1"]).await);
        if has("two") {
            let shards = &["0/2", "1/2"];
            all.push(Contender::start("two processes", OURS, Folder::on(&server), shards).await);
        }
    }

    println!("| | {} |", FIGURES.join(" | "));
    let readers: &[_] = if has("quiet") { &[] } else { &[ANA, BORIN] };
    for round in 0..words.iter().find_map(|word| word.parse().ok()).unwrap_or(1_usize) {
        for turn in 0..all.len() {
            // Back and forth, so that a drift in the machine's speed favours none.
            let turn = if round % 2 == 0 { turn } else { all.len() - 1 - turn };
            all[turn].round(has("steady"), readers).await;
        }
    }
    println!("\nMedians, and their ratios to the first's on the same engine:");
    all.iter().for_each(|it| print_line(&it.name, it.medians(), 0));
    for engine in <[_; 2]>::from(all.split_at(on_sqlite)) {
        let Some((first, rest)) = engine.split_first() else { continue };
        for it in rest {
            let own = it.medians();
            let first = first.medians();
            print_line(&it.name, std::array::from_fn(|at| own[at] / first[at]), 2);
        }
    }
}
