//! The reader process: it caps itself, reads one file and ends.

use std::io::{self, BufRead, BufWriter, Read, Write};

use super::protocol::{FileReader, MAX_MEGABYTES, READER_FLAG};
use crate::app::jobs::QUICK_NICENESS;
use crate::base::budget::{Budget, give_way};

const MAX_BYTES: u64 = MAX_MEGABYTES * 1_000_000;

/// The name of the reader that this process was started to run, if it was.
pub fn requested_reader() -> Option<String> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == READER_FLAG)?;
    arguments.next()?.into_string().ok()
}

/// Answers the request on standard input.
pub fn read_for_parent<R: FileReader>() -> io::Result<()> {
    cap_this_process();
    give_way(QUICK_NICENESS);

    let mut input = io::stdin().lock();
    let mut reader = String::new();
    input.read_line(&mut reader)?;
    let reader: R = serde_json::from_str(&reader)?;
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;

    // On a system whose kernel does not cap memory, this ends the process in its place.
    let budget = Budget { bytes: MAX_BYTES as usize, ..Budget::UNLIMITED };
    let (Ok(result), _) = budget.run(|| reader.read(&bytes)) else { std::process::abort() };

    let mut output = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut output, &result)?;
    output.flush()
}

#[cfg(unix)]
fn cap_this_process() {
    use rustix::process::{Resource, Rlimit, setrlimit};

    use super::protocol::MAX_SECONDS;

    let caps = [
        (Resource::Data, MAX_BYTES),
        (Resource::Cpu, MAX_SECONDS),
        // A core dump would keep the person's file.
        (Resource::Core, 0),
    ];
    for (resource, cap) in caps {
        // It is refused only if the host has set a lower limit, which then holds.
        let _ = setrlimit(resource, Rlimit { current: Some(cap), maximum: Some(cap) });
    }
}

#[cfg(not(unix))]
fn cap_this_process() {}
