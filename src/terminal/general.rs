//! `oddtome settings` and `oddtome help`.

use clap::Args;

use super::choices::choices;
use super::{Failure, Session};
use crate::app::help::Help;
use crate::app::settings::ChangeSettings;
use crate::store::RoleId;
use crate::store::settings::Charts;

#[derive(Args)]
pub struct SettingsArguments {
    /// When rolls and draws show their graph in Discord
    #[arg(long, ignore_case = true)]
    charts: Option<ChartsChoice>,
    /// The role whose members are GMs; the server's own id clears it
    #[arg(long, value_name = "ID")]
    gm_role: Option<u64>,
}

choices!(ChartsChoice for Charts: Always, Button);

impl SettingsArguments {
    pub fn run(self, session: &Session) -> Result<(), Failure> {
        let charts = self.charts.map(Charts::from);
        session.run(ChangeSettings { charts, gm_role: self.gm_role.map(RoleId) })
    }
}

#[derive(Args)]
pub struct HelpArguments {
    /// What to explain; leave it out for the list
    topic: Vec<String>,
    #[arg(long = "topic", hide = true, conflicts_with = "topic")]
    named_topic: Option<String>,
}

impl HelpArguments {
    pub fn run(self, session: &Session) -> Result<(), Failure> {
        let words = (!self.topic.is_empty()).then(|| self.topic.join(" "));
        session.run(Help { topic: words.or(self.named_topic) })
    }
}
