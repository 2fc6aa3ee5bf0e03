//! `/settings`: shows or changes a server's settings.

use serde::Deserialize;
use serde_json::json;

use crate::app::reply::{Example, Line, Reply, Span};
use crate::app::{Call, Command, Error, Feature, Kind, Opt, Result, Topic, declared};
use crate::base::ids::{Realm, RoleId};
use crate::dice::Dialect;
use crate::store::settings::{Charts, Settings};

pub const FEATURE: Feature = Feature { groups: &[], topics: &[TOPIC], buttons: &[] };

const TOPIC: Topic = Topic {
    name: "settings",
    aliases: &["gm", "charts"],
    summary: "who the GMs are, how dice are read, and how long replies are",
    example: "settings",
    commands: &[declared::<ChangeSettings>()],
    page: |lines| {
        Reply::private().title("Settings").lines(lines).line("").line(
            "A GM is anyone with Manage Server, or with the role chosen as gm_role. GMs see \
             secret tables and GM rolls, edit any table, and save macros for the whole server.",
        )
    },
};

#[derive(Default, PartialEq, Deserialize)]
pub struct ChangeSettings {
    charts: Option<Charts>,
    gm_role: Option<RoleId>,
    dialect: Option<Dialect>,
    replies: Option<Replies>,
    typed: Option<bool>,
    hoard: Option<Keepers>,
    luck: Option<bool>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Replies {
    Full,
    Brief,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Keepers {
    Everyone,
    Gms,
}

impl Command for ChangeSettings {
    const PATH: &str = "settings";
    const DESCRIPTION: &str = "Show or change this server's settings";
    const OPTIONS: &[Opt] = &[
        Kind::Choice(&["always", "button"])
            .optional("charts", "Show the graph of a roll or draw always, or behind a button"),
        Kind::Role
            .optional("gm_role", "Members of this role are GMs; @everyone clears it")
            .in_terminal("The id of the role whose members are GMs; the server's own id clears it"),
        Kind::Choice(&Dialect::NAMES).optional("dialect", "Read dice as this bot does"),
        Kind::Choice(&["full", "brief"])
            .optional("replies", "With brief, a roll or draw is one plain line"),
        Kind::Switch
            .optional("typed", "Read !r d20 and [[d20]] in messages, if the bot's host allows it"),
        Kind::Choice(&["everyone", "gms"]).optional("hoard", "Who may change the hoard"),
        Kind::Switch.optional("luck", "Count public rolls for /luck; false deletes the tallies"),
    ];
    const EXAMPLES: &[&str] = &[
        "settings charts:button · keep the graphs of rolls and draws behind a button",
        "settings charts:always · show them every time",
        "settings dialect:avrae · read dice as Avrae does",
        "settings replies:brief · one plain line a roll",
        "settings typed:true · roll !r d20 and [[d20]] in messages",
        "settings hoard:gms · only GMs change the hoard",
        "settings luck:false · stop counting rolls, and delete the tallies",
    ];

    async fn run(self, call: &Call) -> Result<Reply> {
        if self == Self::default() {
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

        if self.luck == Some(false) {
            call.store().await?.drop_unsaved_luck(|other, _| other == realm).await;
        }
        let mut change = call.begin_change(realm).await?;
        let mut settings = change.settings().await?;
        settings.charts = self.charts.unwrap_or(settings.charts);
        settings.dialect = self.dialect.unwrap_or(settings.dialect);
        settings.brief = self.replies.map_or(settings.brief, |it| it == Replies::Brief);
        settings.typed = self.typed.unwrap_or(settings.typed);
        settings.guards_hoard = self.hoard.map_or(settings.guards_hoard, |it| it == Keepers::Gms);
        settings.ignores_luck = self.luck.map_or(settings.ignores_luck, |it| !it);
        if settings.ignores_luck {
            change.delete_luck().await?;
        }
        if let Some(role) = self.gm_role {
            // Discord cannot send an empty option, so @everyone, which has its server's id,
            // stands for no role.
            settings.gm_role = (realm != Realm::Server(role.0)).then_some(role);
        }
        change.save_settings(settings).await?;
        change.commit().await?;
        Ok(shown("Settings saved", settings))
    }
}

fn shown(title: &str, settings: Settings) -> Reply {
    let line = |name, (value, meaning): (&str, &str)| {
        Line::from(format!("{name}: ")).bold(value).text(format!(" ({meaning})"))
    };
    let charts = match settings.charts {
        Charts::Always => ("always", "every roll and draw shows its graph"),
        Charts::Button => ("button", "rolls and draws have a Graph button"),
    };
    let gms = match settings.gm_role {
        Some(role) => {
            Line::from("GM role: ").span(Span::Role(role)).text(" (choose @everyone to clear it)")
        }
        None => line("GM role", ("none", "the GMs are those with Manage Server")),
    };
    let replies =
        if settings.brief { ("brief", "one plain line") } else { ("full", "with the odds") };
    let typed = if settings.typed {
        ("on", "!r and [[…]] roll, if the host allows it")
    } else {
        ("off", "mention me to roll by message")
    };
    let hoard = (if settings.guards_hoard { "gms" } else { "everyone" }, "who may change it");
    let luck = if settings.ignores_luck {
        ("off", "no roll is counted")
    } else {
        ("on", "public rolls are counted")
    };
    let dialect = format!("dice are read as in {}", settings.dialect.choices().title);
    Reply::private()
        .title(title)
        .lines([
            line("Charts", charts),
            gms,
            line("Dialect", (&settings.dialect.to_string(), &dialect)),
        ])
        .lines([
            line("Replies", replies),
            line("Typed", typed),
            line("Hoard", hoard),
            line("Luck", luck),
        ])
        .json(json!({
            "charts": settings.charts,
            "gm_role": settings.gm_role.map(|role| role.0.to_string()),
            "dialect": settings.dialect,
            "replies": replies.0,
            "typed": settings.typed,
            "hoard": hoard.0,
            "luck": !settings.ignores_luck,
        }))
}
