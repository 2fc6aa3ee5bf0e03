use super::{Topic, explained};
use crate::app::reply::{Example, Reply};

pub const TOPIC: Topic = Topic {
    name: "tables",
    aliases: &["pm", "loot", "deck", "secret", "undo"],
    summary: "loot tables, decks and drops, with their real odds",
    example: || add("loot", "Healing potion", "25%"),
    page,
};

fn on(command: &str, table: &str) -> Example {
    Example::of(&format!("pm {command}")).argument("table", table)
}

fn add(table: &str, choice: &str, chance: &str) -> Example {
    on("add", table).argument("choice", choice).argument("chance", chance)
}

fn page() -> Reply {
    let setting = |name, value| on("settings", "loot").option(name, value);
    let lines = [
        (add("loot", "Healing potion", "25%"), "a fixed chance; the table is made if it is new"),
        (add("gems", "Jasper", "x3"), "a weight: such rows share what the fixed ones leave"),
        (add("loot", "[[2d6*10]] gp and [[1d4 x gems]]", "1/2"), "dice and other tables in a row"),
        (add("road", "Wolves", "1-5").option("die", "d20"), "a die table, as in the books"),
        (on("choose", "loot").option("count", 3), "draw; also unique, modifier and private"),
        (on("show", "loot"), "the real chances, with what is left to the default"),
        (on("probability", "loot").argument("choice", "Jasper"), "one result, through any nesting"),
        (
            on("change", "loot").argument("choice", "#1").option("chance", "10%"),
            "or text, or position",
        ),
        (setting("style", "deck"), "a drawn row stays out until a shuffle; drops tries every row"),
        (setting("access", "secret"), "only you and the GMs see it; open lets anyone edit"),
        (on("undo", "loot"), "take back the last change, even a delete"),
        (Example::of("pm list"), "the tables here; also remove, reset, rename, delete and shuffle"),
    ];
    Reply::private()
        .title("Tables")
        .lines(lines.map(|(example, meaning)| explained(example, meaning)))
}
