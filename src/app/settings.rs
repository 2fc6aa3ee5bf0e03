//! `/settings`: shows or changes a server's settings.

use serde_json::json;

use super::reply::{Example, Line, Reply, Span};
use super::{Call, Error, Result, UseCase};
use crate::store::settings::{Charts, Settings};
use crate::store::{Realm, RoleId};

pub struct ChangeSettings {
    pub charts: Option<Charts>,
    pub gm_role: Option<RoleId>,
}

impl UseCase for ChangeSettings {
    fn example() -> Example {
        Example::of("settings").option("charts", "button")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        if self.charts.is_none() && self.gm_role.is_none() {
            return Ok(shown("Settings", call.settings().await?));
        }
        let realm = call.caller.realm;
        let refuse = |cause| Err(Error::input(cause).or_example(Example::of("settings")));
        if !call.is_gm().await? {
            return refuse(
                "Only a GM can change settings: that takes Manage Server or the GM role.",
            );
        }
        if self.gm_role.is_some() && !call.caller.manages_realm {
            return refuse("Only someone with Manage Server can choose the GM role.");
        }
        if self.gm_role.is_some() && matches!(realm, Realm::Person(_)) {
            return refuse("A GM role needs a server that I have been added to.");
        }

        let change = |settings: &mut Settings| {
            settings.charts = self.charts.unwrap_or(settings.charts);
            if let Some(role) = self.gm_role {
                // Discord cannot send an empty option, so @everyone, which has its server's id,
                // stands for no role.
                settings.gm_role = (realm != Realm::Server(role.0)).then_some(role);
            }
        };
        Ok(shown("Settings saved", call.store().await?.change_settings(realm, change).await?))
    }
}

fn shown(title: &str, settings: Settings) -> Reply {
    let charts = match settings.charts {
        Charts::Always => Line::new().bold("always").text(" (every roll and draw shows its graph)"),
        Charts::Button => Line::new().bold("button").text(" (rolls and draws have a Graph button)"),
    };
    let gms = match settings.gm_role {
        Some(role) => Line::new().span(Span::Role(role)).text(" (choose @everyone to clear it)"),
        None => Line::new().bold("none").text(" (the GMs are those with Manage Server)"),
    };
    let role = settings.gm_role.map(|role| role.0.to_string());
    Reply::private()
        .title(title)
        .line(Line::from("Charts: ").then(charts))
        .line(Line::from("GM role: ").then(gms))
        .json(json!({ "charts": settings.charts, "gm_role": role }))
}
