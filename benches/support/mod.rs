//! Timing for benchmarks whose result is a ratio within one run.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// The median of several timings of one call of `work`, in seconds.
pub fn seconds_per_call<T>(mut work: impl FnMut() -> T) -> f64 {
    const SAMPLES: usize = 9;
    const SHORTEST_SAMPLE: Duration = Duration::from_millis(30);

    let mut time = |calls: u32| {
        let start = Instant::now();
        for _ in 0..calls {
            black_box(work());
        }
        start.elapsed()
    };
    // Finding how many calls make a sample also warms the caches.
    let mut calls = 1;
    while time(calls) < SHORTEST_SAMPLE {
        calls *= 2;
    }
    let mut samples = [(); SAMPLES].map(|()| time(calls));
    samples.sort();
    samples[SAMPLES / 2].as_secs_f64() / f64::from(calls)
}

/// Seconds in the unit that suits them.
pub fn shown(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.2} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
