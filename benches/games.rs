//! The odds of games at the largest pools that people play, in whole replies to `4d6kh3`.

#[path = "support/rolls.rs"]
mod rolls;
mod support;

use std::hint::black_box;

use oddtome::Seed;
use support::{seconds_per_call, shown};

/// The games that are left out throw three dice or fewer, or share the rules of one here.
const ROLLS: &str = "attack +7 vs 18 adv; lancer +2 acc6; ol10a5; mm 3e +4 vs 18; \
    20hsn; 20hsk; ed4e40 vs 20; weg20 vs 60; \
    weg20 vs 60 cancel; tor20 vs 60; l5r 20k5 vs 45; l5r 10k5 vs 45 emphasis; \
    cortex 4d4 4d6 4d8 4d10 4d12 vs 11; gb 20d10; sil20; +ms45; \
    dsa 14,11,13 s10; conan5 tn12 f3 c19; vtm20h5 vs 6; 20wod7s; \
    20cod8r; ex20 vs 5; sr20 vs 5; sr20 vs 5 edge; \
    20yz push; alien12s8; fbl b8 s6 g5 a10; wng dn9 20d6; \
    bw20 vs 9 open; 20d6l; ww20c2; 20lf3; \
    gen yyyyggbbpppprrkk; cd20; 20dp; sp20; \
    bnw20; cpd20; sw12+2; fitd20; \
    coc 45 b2; +ess3d6s; dheart vs 14 adv; vtm20h5 vs 12 push; \
    alien12s8 vs 4 push; fbl b8 s6 g5 a10 vs 4 push";

fn main() {
    let seed = Seed::new("bench");
    for dice in ROLLS.split("; ") {
        // A shared machine's speed changes from one second to the next, so take the middle of three.
        let mut pairs = [(); 3].map(|()| {
            let reply = seconds_per_call(|| rolls::roll_picture(black_box("4d6kh3"), &seed));
            (seconds_per_call(|| rolls::exact_mean(black_box(dice)).expect(dice)), reply)
        });
        pairs.sort_by(|one, other| (one.0 / one.1).total_cmp(&(other.0 / other.1)));
        let (odds, reply) = pairs[1];
        println!("{dice:<40} {:>10} {:>6.1} replies (goal 25)", shown(odds), odds / reply);
    }
}
