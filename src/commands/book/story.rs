//! A story: one request of the book, and each time that its reader has read on.
//!
//! Only seeds are kept, and the whole is made again from them. Each step has a fresh one, since the
//! seed that a reply shows would tell the next reading.

use serde::{Deserialize, Serialize};

use super::options::{BookOptions, Setup};
use crate::app::Result;
use crate::base::ids::UserId;
use crate::base::random::Seed;
use crate::book::{BookEnding, BookRun, Turn, limits};
use crate::store::Document;
use crate::store::buttons::MAX_BUTTON_DAYS;

/// How many times a story can be read on.
pub const MAX_STEPS: usize = 200;

/// All that a run needs but its seed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sitting {
    #[serde(flatten)]
    pub options: BookOptions,
    pub private: bool,
    pub stake: Option<String>,
    /// Whose the stake is, if not the party's.
    pub holder: Option<String>,
    #[serde(flatten)]
    pub marks: Marks,
}

/// Why a run is not a fair gamble.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub is_replay: bool,
    pub is_picked: bool,
}

/// How a story began. Its buttons hold this, so that nothing else is stored until one is pressed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Opening {
    /// Not the seed, which a replay shares.
    pub id: String,
    /// A stake has given its options their start and their object.
    pub sitting: Sitting,
    pub seed: String,
    /// Where the hoard's log stood when a stake was laid.
    pub laid_at: Option<u64>,
    /// The id of the campaign whose hoard a stake is from.
    pub campaign: Option<String>,
}

/// What the reader has done since, under the story's id.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sequel {
    pub reader: UserId,
    pub steps: Vec<Step>,
    pub has_walked_away: bool,
}

impl Document for Sequel {
    const KIND: &str = "book story";
    /// It must outlast its buttons, or an old one could read a step again.
    const DAYS: Option<i64> = Some(2 * MAX_BUTTON_DAYS);

    fn person(&self) -> Option<UserId> {
        Some(self.reader)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    pub stretch: Stretch,
    pub seed: String,
    pub laid_at: Option<u64>,
}

/// Some more readings, from where a story stands.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stretch {
    /// The last reading so far, and the count that it left.
    pub after: u64,
    pub count: u64,
    pub readings: u64,
    /// Whether the story has just reached its target, and goes on without one.
    pub passes_target: bool,
}

#[derive(Clone)]
pub struct Story {
    pub opening: Opening,
    pub sequel: Sequel,
}

impl Sequel {
    pub fn none(reader: UserId) -> Self {
        Self { reader, steps: Vec::new(), has_walked_away: false }
    }
}

impl Story {
    /// The request of one run that is as long as the whole story.
    pub fn options(&self) -> Result<BookOptions> {
        let opening = &self.opening.sitting.options;
        let Some(Step { stretch, .. }) = self.sequel.steps.last() else {
            return Ok(opening.clone());
        };
        let setup = opening.setup()?;
        let has_target = self.sequel.steps.iter().all(|step| !step.stretch.passes_target);
        Ok(BookOptions {
            readings: setup.readings_text(stretch.after + stretch.readings),
            start: Some(setup.plan.start().to_string()),
            object: Some(setup.object.typed().to_owned()),
            target: opening.target.clone().filter(|_| has_target),
            ..opening.clone()
        })
    }

    pub fn turns(&self) -> Vec<Turn> {
        let turn = |step: &Step| Turn { after: step.stretch.after, seed: Seed::new(&step.seed) };
        self.sequel.steps.iter().map(turn).collect()
    }

    pub fn seed(&self) -> Seed {
        Seed::new(&self.opening.seed)
    }

    pub fn latest_seed(&self) -> Seed {
        Seed::new(self.sequel.steps.last().map_or(&self.opening.seed, |step| &step.seed))
    }

    /// Up to this many more readings, unless the story is over or at a limit.
    pub(super) fn stretch(&self, readings: u64, setup: &Setup, run: &BookRun) -> Option<Stretch> {
        let readings = readings.min(setup.plan.max_readings() - run.readings());
        let can_go_on = matches!(run.ending(), BookEnding::Finished | BookEnding::Target)
            && run.final_count() <= limits::MAX_COUNT
            && !self.sequel.has_walked_away
            && self.sequel.steps.len() < MAX_STEPS;
        (can_go_on && readings > 0).then(|| Stretch {
            after: run.readings(),
            count: run.final_count(),
            readings,
            passes_target: run.ending() == BookEnding::Target,
        })
    }
}
