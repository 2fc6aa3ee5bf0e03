//! Starting a reader process, and telling the person what became of it.

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::time::timeout;

use super::protocol::{FileReader, MAX_MEGABYTES, MAX_SECONDS, READER_FLAG};
use crate::app::call::Call;
use crate::app::error::{Error, Result};
use crate::base::budget;

/// More than the JSON of all that a server may store.
const MAX_ANSWER_BYTES: u64 = 64 << 20;
/// The steps of decoding a byte of the answer.
const BYTE_COST: usize = 5;
/// By the clock. Where the kernel counts processor time, this ends only a child that gets none.
const PATIENCE: Duration = Duration::from_secs(MAX_SECONDS * if cfg!(unix) { 30 } else { 1 });

/// How a reader process ended.
enum Ending {
    Answered(Vec<u8>),
    OutOfMemory,
    OutOfTime,
    Failed(ExitStatus),
}

impl Call {
    /// What `reader` makes of a file. A person has one file read at a time.
    pub async fn read_file<R: FileReader>(&self, reader: R, bytes: Vec<u8>) -> Result<R::Output> {
        let request = serde_json::to_string(&reader).map_err(Error::internal)? + "\n";
        let ticket = self.app.jobs.files.enter(&self.caller, false).await?;
        let ending = timeout(PATIENCE, run_child(R::NAME, request, bytes)).await;
        drop(ticket);

        let ending = ending.unwrap_or(Ok(Ending::OutOfTime));
        let answer = match ending.map_err(cannot_run)? {
            Ending::Answered(answer) => answer,
            Ending::OutOfMemory => return Err(too_costly(MAX_MEGABYTES, "MB of memory")),
            Ending::OutOfTime => return Err(too_costly(MAX_SECONDS, "seconds")),
            Ending::Failed(status) => {
                tracing::error!(reader = R::NAME, %status, "a file's reader failed");
                return Err(Error::input(
                    "That file could not be read, so nothing was changed. It may be damaged: save \
                     or export it again.",
                ));
            }
        };
        let decode = move || {
            budget::spend(BYTE_COST * answer.len());
            // serde's message could quote the file.
            serde_json::from_slice::<std::result::Result<R::Output, String>>(&answer).ok()
        };
        let result = self.compute(decode).await?;
        result.ok_or_else(|| Error::internal("a reader's answer is garbled"))?.map_err(Error::input)
    }
}

async fn run_child(name: &str, request: String, bytes: Vec<u8>) -> io::Result<Ending> {
    let mut child = Command::new(own_binary()?)
        .args([READER_FLAG, name])
        // It has no use for the token or the database's password.
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        // A panic's message may quote the file.
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    let mut input = child.stdin.take().expect("it is piped");
    let output = child.stdout.take().expect("it is piped");

    // If the child dies before it has all this, its status says why.
    let _ = input.write_all(request.as_bytes()).await;
    let _ = input.write_all(&bytes).await;
    drop((input, bytes));

    let mut answer = Vec::new();
    if output.take(MAX_ANSWER_BYTES).read_to_end(&mut answer).await? as u64 == MAX_ANSWER_BYTES {
        return Ok(Ending::OutOfMemory);
    }
    let status = child.wait().await?;
    Ok(if status.success() { Ending::Answered(answer) } else { death(status) })
}

/// On Linux this is the running build, even once an upgrade has replaced its file.
fn own_binary() -> io::Result<PathBuf> {
    let running = PathBuf::from("/proc/self/exe");
    if running.exists() { Ok(running) } else { std::env::current_exe() }
}

/// Rust aborts when it is refused memory or overflows its stack, and the kernel kills at the cap on
/// time.
#[cfg(unix)]
fn death(status: ExitStatus) -> Ending {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::Signal;

    match status.signal().and_then(Signal::from_named_raw) {
        Some(Signal::ABORT) => Ending::OutOfMemory,
        Some(Signal::KILL | Signal::XCPU) => Ending::OutOfTime,
        _ => Ending::Failed(status),
    }
}

#[cfg(not(unix))]
fn death(status: ExitStatus) -> Ending {
    Ending::Failed(status)
}

fn too_costly(limit: u64, unit: &str) -> Error {
    Error::input(format!(
        "Reading that file takes more than the {limit} {unit} that one may have, so nothing was \
         changed. Save it again with only what you need."
    ))
}

fn cannot_run(error: io::Error) -> Error {
    Error::internal(format!("a process to read a file could not be run: {error}"))
}
