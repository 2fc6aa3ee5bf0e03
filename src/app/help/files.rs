use super::{Topic, explained};
use crate::app::reply::{Example, Reply};

pub const TOPIC: Topic = Topic {
    name: "import",
    aliases: &[
        "export",
        "edit",
        "files",
        "formats",
        "starter",
        "pm import",
        "pm export",
        "pm edit",
    ],
    summary: "bring tables from files or a paste, and take them away again",
    example: || on("edit", "loot"),
    page,
};

fn on(command: &str, table: &str) -> Example {
    Example::of(&format!("pm {command}")).argument("table", table)
}

fn page() -> Reply {
    let import = || Example::of("pm import").argument("file", "loot.csv");
    let lines = [
        (on("edit", "loot"), "paste a table, or rewrite one whole"),
        (import(), "read CSV, TSV, Markdown, plain text, Foundry JSON or Roll20"),
        (import().option("existing", "replace"), "or append, for a table that is there"),
        (import().option("column", "Winter"), "pick one of several columns"),
        (on("export", "loot").option("format", "foundry"), "or csv, markdown or json"),
        (on("export", "*"), "every table that you may see, as one file"),
        (Example::of("pm starter"), "a few nested tables to begin with"),
    ];
    let samples = [
        "d6 Weather     weight, item    25% Potion",
        "1-4 Rain       3, Rope         x3 Rope",
        "5-6 Sun        1, Lamp         Lamp",
    ];
    Reply::private()
        .title("Import and export")
        .lines(lines.map(|(example, meaning)| explained(example, meaning)))
        .line("")
        .line("Any of these three will do, as will a plain list:")
        .fixed(samples.map(String::from).into())
        .line("The reply says how the file was read, and undo takes an import back.")
}
