//! The options that the book's commands share, and the plan that they come to.

use serde::{Deserialize, Serialize};

use super::preview::{self, before_arrow};
use crate::app::reply::Example;
use crate::app::{Call, Error, Kind, Opt, Result};
use crate::base::words::{grouped, percent};
use crate::book::{Book, BookError, BookMode, Job, Noun, Plan, Readings, TextError, parse_count};
use crate::table::machine::Probability;

/// A chance that takes more characters than this to write exactly is rounded in a title.
const MAX_CHANCE: usize = 11;

pub const READINGS: Opt = Kind::Text
    .required("readings", "How many: 50, 50 bulk, 10k, 1 hour, 10 with 3 shields")
    .suggesting(&preview::suggest);
pub const MODE: Opt = Kind::Choice(&["standard", "bulk"])
    .optional("mode", "Read to one object at a time, or to all at once");
pub const START: Opt = Kind::Count.optional("start", "How many objects there are at first (1)");
pub const CHANCE: Opt = Kind::Text.optional("chance", "The chance to duplicate, such as 60% (1/2)");

/// The options as they were typed. Buttons keep them in this form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BookOptions {
    pub readings: String,
    pub mode: Option<ModeName>,
    pub start: Option<String>,
    pub target: Option<String>,
    pub min_length: Option<String>,
    pub chance: Option<String>,
    pub object: Option<String>,
}

/// [`BookMode`] as it is stored, which keeps serde out of the library's interface.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModeName {
    Standard,
    Bulk,
}

/// Options that have been understood and lie within the limits.
#[derive(Clone)]
pub(super) struct Setup {
    pub plan: Plan,
    pub object: Noun,
}

impl BookOptions {
    pub(super) fn setup(&self) -> Result<Setup> {
        // A player may have edited the text before the arrow, and then it is no label of ours.
        let text = before_arrow(&self.readings);
        let mut readings = Readings::parse(text)?;
        match self.mode {
            Some(ModeName::Standard) => readings.set_mode(BookMode::Standard)?,
            Some(ModeName::Bulk) => readings.set_mode(BookMode::Bulk)?,
            None => {}
        }
        if let Some(start) = count_option("start", self.start.as_deref())? {
            readings.set_start(start)?;
        }
        readings.set_object(self.object.as_deref().unwrap_or_default())?;

        let mut book = Book::new(readings.count)
            .mode(readings.mode.unwrap_or_default())
            .start(readings.start.unwrap_or(1))
            .min_length(count_option("minimum length", self.min_length.as_deref())?.unwrap_or(0));
        if let Some(target) = count_option("target", self.target.as_deref())? {
            book = book.target(target);
        }
        if let Some(chance) = &self.chance {
            book = book.chance(chance.parse().map_err(Error::input)?);
        }
        Ok(Setup { plan: book.plan()?, object: readings.object.unwrap_or_default() })
    }
}

pub(super) fn count_option(name: &str, typed: Option<&str>) -> Result<Option<u64>> {
    let parsed = typed.map(parse_count).transpose();
    parsed.map_err(|error| Error::input(format!("The {name} cannot be used: {error}")))
}

impl Setup {
    /// Refuses work that is hopeless or too large, before any of it is done.
    pub async fn job(&self, runs: u64, call: &Call) -> Result<Job> {
        let plan = self.plan;
        Ok(call.compute(move || Job::repeated(plan, runs)).await??)
    }

    /// `subject`, then whatever sets this book apart: `… · bulk · cursed (40%)`.
    pub fn title(&self, subject: &str) -> String {
        let chance = self.plan.chance();
        let copy = if chance > Probability::HALF { "blessed" } else { "cursed" };
        let title = format!("{subject} · {}", self.plan.mode());
        match chance.to_string() {
            _ if chance == Probability::HALF => title,
            exact if exact.len() <= MAX_CHANCE => format!("{title} · {copy} ({exact})"),
            _ => format!("{title} · {copy} ({})", percent(chance.to_f64())),
        }
    }

    /// The value of `readings` that gives this many readings in this mode.
    pub fn readings_text(&self, readings: u64) -> String {
        let mode = if self.plan.mode() == BookMode::Bulk { " bulk" } else { "" };
        format!("{}{mode}", grouped(readings))
    }

    /// The `/book read` command of this plan.
    pub fn example(&self) -> Example {
        let plan = &self.plan;
        let options = [
            ("start", Some(plan.start()).filter(|&start| start > 1).map(|it| it.to_string())),
            ("target", plan.target().map(|target| target.to_string())),
            ("min_length", plan.min_length().map(|length| length.to_string())),
            (
                "chance",
                Some(plan.chance()).filter(|&it| it != Probability::HALF).map(|it| it.to_string()),
            ),
            ("object", (self.object != Noun::default()).then(|| self.object.typed().to_owned())),
        ];
        let command =
            Example::of("book read").with("readings", self.readings_text(plan.readings()));
        let given = options.into_iter().filter_map(|(name, value)| Some((name, value?)));
        given.fold(command, |example, (name, value)| example.with(name, value))
    }
}

impl From<BookError> for Error {
    fn from(error: BookError) -> Self {
        Self::input(error)
    }
}

impl From<TextError> for Error {
    fn from(error: TextError) -> Self {
        Self::input(error)
    }
}
