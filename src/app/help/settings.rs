use super::{Topic, explained};
use crate::app::reply::{Example, Reply};

pub const TOPIC: Topic = Topic {
    name: "settings",
    aliases: &["gm", "charts"],
    summary: "who the GMs are, and when graphs show",
    example: || Example::of("settings"),
    page,
};

fn page() -> Reply {
    let charts = |when| Example::of("settings").option("charts", when);
    Reply::private()
        .title("Settings")
        .line(explained(charts("button"), "keep the graphs of rolls and draws behind a button"))
        .line(explained(charts("always"), "show them every time"))
        .line("")
        .line(
            "A GM is anyone with Manage Server, or with the role chosen as gm_role. GMs see \
             secret tables and GM rolls, edit any table, and save macros for the whole server.",
        )
}
