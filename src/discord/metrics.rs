//! What `/metrics` tells Prometheus. No label holds a person's text or id.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::app::{Error, Result};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

const SECONDS: [f64; 11] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 3.0, 10.0, 30.0];

type Label = (&'static str, &'static str);

/// How a command ended.
#[derive(Clone, Copy)]
pub enum Ending {
    Answered,
    Refused,
    Busy,
    Failed,
    /// Discord did not take the answer.
    Lost,
}

impl Ending {
    pub fn of<T>(outcome: &Result<T>) -> Self {
        match outcome {
            Ok(_) => Self::Answered,
            Err(Error::Refused(_)) => Self::Refused,
            Err(Error::PersonBusy | Error::BotBusy | Error::Overtaken) => Self::Busy,
            Err(Error::Unreadable | Error::Store(_) | Error::Internal(_)) => Self::Failed,
        }
    }

    fn label(self) -> Label {
        let name = match self {
            Self::Answered => "ok",
            Self::Refused => "refused",
            Self::Busy => "busy",
            Self::Failed => "failed",
            Self::Lost => "lost",
        };
        ("result", name)
    }
}

/// Something that is read as it is asked for: its name, its help, and its value under each label.
pub type Level = (&'static str, &'static str, Vec<(Option<Label>, usize)>);

/// The counts since the process began.
pub struct Metrics {
    commands: Family<[Label; 2], Counter>,
    seconds: Family<[Label; 1], Histogram>,
}

impl Metrics {
    pub fn new() -> Self {
        let seconds = Family::new_with_constructor((|| Histogram::new(SECONDS)) as fn() -> _);
        Self { commands: Family::default(), seconds }
    }

    pub fn count(&self, command: &'static str, ending: Ending, took: Duration) {
        self.commands.get_or_create(&[("command", command), ending.label()]).inc();
        self.seconds.get_or_create(&[("command", command)]).observe(took.as_secs_f64());
    }

    pub fn page(&self, levels: impl IntoIterator<Item = Level>) -> String {
        let mut registry = Registry::with_prefix("oddtome");
        registry.register("commands", "Commands, by name and result", self.commands.clone());
        let help = "From a command's arrival until Discord has its answer";
        registry.register("command_duration_seconds", help, self.seconds.clone());
        for (name, help, values) in levels {
            if let [(None, value)] = values[..] {
                registry.register(name, help, ConstGauge::new(value as i64));
                continue;
            }
            let gauges = Family::<Vec<Label>, Gauge>::default();
            for (label, value) in values {
                gauges.get_or_create(&Vec::from_iter(label)).set(value as i64);
            }
            registry.register(name, help, gauges);
        }
        let mut page = String::new();
        encode(&mut page, &registry).expect("a string can be written");
        page
    }
}
