//! The ledger of a run: in pages behind a button, and as CSV.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::options::BookOptions;
use super::{BookAction, compute};
use crate::app::action::{Action, Button};
use crate::app::page_turns::page_turns;
use crate::app::reply::{Audience, Delivery, Reply};
use crate::app::{Call, Error, Result};
use crate::book::{BookRun, Entry, Job};
use crate::random::Seed;
use crate::words::{counted, grouped};

/// As many lines as a phone shows at once.
const PAGE: u64 = 20;
/// The most readings in a file sent to Discord: at most 4 MB.
const MAX_ATTACHED_READINGS: u64 = 100_000;

/// What it takes to replay any part of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ledger {
    options: BookOptions,
    seed: String,
    /// The last reading.
    last: u64,
    /// The reading of the peak.
    peak: u64,
}

impl Ledger {
    pub(super) fn of(options: &BookOptions, seed: &Seed, run: &BookRun) -> Self {
        let (last, peak) = (run.readings(), run.peak_reading());
        Self { options: options.clone(), seed: seed.to_string(), last, peak }
    }

    /// The button that opens the first page.
    pub(super) fn button(self) -> Button {
        Button::new("Ledger", Action::Book(BookAction::Open(self)))
    }

    pub(super) async fn page(self, page: u64, call: &Call) -> Result<Reply> {
        let (last_page, peak_page) = (self.last / PAGE, self.peak / PAGE);
        let page = page.min(last_page);
        let entries = self.entries(page * PAGE, PAGE, call).await?;
        let mut reply = Reply::private()
            .title(format!("Ledger · page {} of {}", grouped(page + 1), grouped(last_page + 1)))
            .fixed(table(&entries, self.peak))
            .footer(format!("seed {}", self.seed));
        let to_peak = (page != peak_page).then_some(("Peak", peak_page as usize));
        for (label, destination) in page_turns(page as usize, last_page as usize).chain(to_peak) {
            let turn = BookAction::Page(self.clone(), destination as u64);
            reply = reply.button(Button::new(label, Action::Book(turn)));
        }
        Ok(reply.button(Button::new("CSV", Action::Book(BookAction::Csv(self)))))
    }

    /// [`Self::page`], in place of the page that is showing.
    pub(super) async fn turn_to(self, page: u64, call: &Call) -> Result<Reply> {
        Ok(self.page(page, call).await?.delivered(Delivery::Replace))
    }

    pub(super) async fn csv(self, call: &Call) -> Result<Reply> {
        let entries = self.entries(0, MAX_ATTACHED_READINGS + 1, call).await?;
        let write = move || {
            let mut bytes = Vec::new();
            write_csv(entries, &mut bytes).map(|()| bytes)
        };
        let bytes = call.quick(write).await?.map_err(Error::internal)?;
        let all = counted(self.last, "reading");
        let extent = match self.last > MAX_ATTACHED_READINGS {
            true => format!("The ledger of the first {} of {all}.", grouped(MAX_ATTACHED_READINGS)),
            false => format!("The whole ledger: {all}."),
        };
        Ok(Reply::private()
            .line(extent)
            .footer(format!("seed {}", self.seed))
            .file("ledger.csv", bytes))
    }

    async fn entries(&self, first: u64, count: u64, call: &Call) -> Result<Vec<Entry>> {
        let job = self.options.setup()?.job(1, call).await?;
        let seed = Seed::new(&self.seed);
        compute(call, job.replays_quickly(first + count), Audience::Private, move |progress| {
            Ok(job.ledger(&seed, first, progress)?.take(count as usize).collect())
        })
        .await
    }
}

/// The entries under a heading, in columns.
fn table(entries: &[Entry], peak: u64) -> Vec<String> {
    let row = |entry: &Entry| {
        let sign = if entry.change > 0 { "+" } else { "" };
        let change = match entry.reading {
            0 => "start".to_owned(),
            _ => format!("{sign}{}", grouped(entry.change)),
        };
        let mark = if entry.reading == peak { " ◂ peak" } else { "" };
        ([grouped(entry.reading), grouped(entry.count), change], mark)
    };
    let heading = (["reading", "sure", "ups&downs"].map(String::from), "");
    let rows: Vec<_> = [heading].into_iter().chain(entries.iter().map(row)).collect();
    let [first, second, third] = [0, 1, 2]
        .map(|column| rows.iter().map(|(cells, _)| cells[column].len()).max().unwrap_or(0));
    let aligned = |([reading, count, change], mark): &([String; 3], &str)| {
        format!("{reading:>first$}  {count:>second$}  {change:>third$}{mark}")
    };
    rows.iter().map(aligned).collect()
}

/// Streams the whole ledger of a run of `readings` readings to a file.
pub(super) fn save(
    job: &Job,
    seed: &Seed,
    readings: u64,
    path: &Path,
    progress: &mut dyn FnMut(f64),
) -> Result<()> {
    let entries = job.ledger(seed, 0, progress)?.inspect(|entry| {
        if entry.reading.is_multiple_of(1 << 16) {
            progress(entry.reading as f64 / readings as f64);
        }
    });
    match File::create(path).and_then(|file| write_csv(entries, BufWriter::new(file))) {
        // The file may be a pipe to a reader that has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::internal(format!(
            "the ledger cannot be written to {}: {error}",
            path.display()
        ))),
        _ => Ok(()),
    }
}

fn write_csv(entries: impl IntoIterator<Item = Entry>, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "reading,sure,ups_downs")?;
    for Entry { reading, count, change } in entries {
        writeln!(out, "{reading},{count},{change}")?;
    }
    out.flush()
}
