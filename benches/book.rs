//! The book against its baselines: `cargo bench --bench book`.

mod support;

use std::hint::black_box;

use oddtome::internal::Coin;
use oddtome::{Book, BookMode, Generator, Probability, Seed};
use support::{seconds_per_call, shown};

const READINGS: u64 = 1_000_000_000;
const START: u64 = 1_000_000;

fn main() {
    let seed = Seed::new("bench");
    standard(&seed);
    bulk(&seed);
    odds();
}

fn standard(seed: &Seed) {
    let book = Book::new(READINGS).start(START);
    let read = || black_box(book).read(seed).expect("the run is within the limits");
    // The baseline reads the same bits, so it must end on the same count.
    assert_eq!(read().final_count(), START + 2 * bare_popcount(seed.generator()) - READINGS);

    let ours = seconds_per_call(read);
    let bare = seconds_per_call(|| bare_popcount(black_box(seed.generator())));
    let plain = seconds_per_call(|| one_draw_per_reading(black_box(seed.generator())));
    println!("10⁹ standard readings from 1,000,000 objects, graph data included");
    println!("  the book                  {:>10}", shown(ours));
    println!("  one draw per reading      {:>10}  {:.1}× the book", shown(plain), plain / ours);
    println!("  generator and popcount    {:>10}  the book is {:.2}×", shown(bare), ours / bare);
}

/// The obvious loop. It has no branch to mispredict and keeps nothing for a graph.
fn one_draw_per_reading(mut generator: Generator) -> (u64, u64) {
    let mut count = START;
    let mut peak = START;
    for _ in 0..READINGS {
        count = count + 2 * (generator.next_word() >> 63) - 1;
        peak = peak.max(count);
        if count == 0 {
            break;
        }
    }
    (count, peak)
}

/// The least that any method must do, with the processor's own instruction where there is one.
fn bare_popcount(generator: Generator) -> u64 {
    #[inline(always)]
    fn ones(mut generator: Generator) -> u64 {
        (0..READINGS / 64).map(|_| u64::from(generator.next_word().count_ones())).sum()
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "popcnt")]
        fn ones_with_popcnt(generator: Generator) -> u64 {
            ones(generator)
        }
        #[expect(unsafe_code, reason = "safe Rust cannot call a `target_feature` function")]
        // SAFETY: the function needs only `popcnt`, which this processor was just seen to have.
        return unsafe { ones_with_popcnt(generator) };
    }
    ones(generator)
}

fn bulk(seed: &Seed) {
    let coin = Coin::new(Probability::HALF);
    let mut generator = seed.generator();
    let mut time = |count| seconds_per_call(|| coin.toss_all(black_box(count), &mut generator));
    let hundred = time(100);
    println!("One bulk reading");
    println!("  to 100 objects            {:>10}", shown(hundred));
    for power in [9, 15] {
        let seconds = time(10_u64.pow(power));
        let name = format!("to 10^{power} objects");
        println!("  {name:<26}{:>10}  {:.2}× that", shown(seconds), seconds / hundred);
    }
}

fn odds() {
    let blessed = Probability::new(50_001, 100_000).expect("that is a probability");
    let standard = Book::new(READINGS);
    let drawn = Book::new(10_000_000);
    let bulk = drawn.mode(BookMode::Bulk);
    println!("Odds at the most readings, graph data included");
    for (name, book) in [
        ("standard, target 20,000", standard.target(20_000)),
        ("standard, 50.001%", drawn.chance(blessed).start(1_000).target(3_000)),
        ("bulk, target 400", bulk.target(400)),
        ("bulk, target 2,000", bulk.target(2_000)),
        ("bulk, 10⁹ to 10¹⁵", bulk.start(1_000_000_000).target(1_000_000_000_000_000)),
    ] {
        let seconds = seconds_per_call(|| black_box(book).odds().expect("it is within the limits"));
        println!("  {name:<26}{:>10}", shown(seconds));
    }
}
