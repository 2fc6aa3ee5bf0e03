//! Reads buttons and forms of format 1, as 0.1.0 made them. Nothing else knows that format.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::ids::Timestamp;
use crate::reply::{Action, Block, Button, Example, File, Line, Reply, Request, Span, Style};

/// A stored button.
pub fn stored(button: &Value) -> Option<Button> {
    let (label, pressers) = (read(&button["label"])?, read(&button["pressers"])?);
    Some(Button {
        label,
        action: action(&button["action"])?,
        pressers,
        once: read(&button["once"])?,
    })
}

/// An id of a position, a colon and an action.
pub fn in_id(id: &str) -> Option<Action> {
    action(&serde_json::from_str(id.split_once(':')?.1).ok()?)
}

fn action(action: &Value) -> Option<Action> {
    let text = |it: &Value| Some(json!({ "text": File::unnamed(it["text"].as_str()?) }));
    let (command, parts) = match variant(action)? {
        ("show", it) => return Some(Action::Show(Box::new(reply(it)?))),
        ("book", it) => book(it)?,
        ("roll", it) => ("reroll", vec![it.clone()]),
        ("draw", it) => {
            let names = [
                ("t", "table"),
                ("n", "count"),
                ("u", "unique"),
                ("m", "modifier"),
                ("p", "private"),
            ];
            ("pm choose", names.map(|(short, name)| json!({ name: it[short] })).into())
        }
        ("table_page", it) => {
            ("pm page", vec![json!({ "table": it[0], "page": it[1], "private": it[2] })])
        }
        ("table_list", it) => ("pm list page", vec![json!({ "page": it })]),
        ("save_table", it) => ("pm save", vec![it.clone()]),
        ("overwrite_table", it) => ("pm save", vec![it["edit"].clone(), text(it)?]),
        ("reopen_table", it) => ("pm reopen", vec![it["edit"].clone(), text(it)?]),
        ("starter_tables", _) => ("pm starter", Vec::new()),
        _ => return None,
    };
    let fields = parts.iter().filter_map(|part| part.as_object().cloned()).flatten();
    let options = fields.filter(|(_, value)| !value.is_null()).collect();
    Some(Action::Run(Request { command: command.to_owned(), options }))
}

/// The command, and the objects whose fields are its options.
fn book(action: &Value) -> Option<(&'static str, Vec<Value>)> {
    let flat = |it: &Value| vec![it.clone(), it["options"].clone(), it["marks"].clone()];
    Some(match variant(action)? {
        ("open", it) => ("book ledger", flat(it)),
        ("page", it) => ("book ledger", [flat(&it[0]), vec![json!({ "page": it[1] })]].concat()),
        ("csv", it) => ("book csv", flat(it)),
        (_, read) => match variant(read)? {
            ("on", it) => ("book on", flat(it)),
            (again, it) => ("book again", vec![it.clone(), json!({ "private": again != "again" })]),
        },
    })
}

fn reply(reply: &Value) -> Option<Reply> {
    let block = |block: &Value| match variant(block)? {
        ("title", it) => line(it).map(Block::Title),
        ("warning", it) => line(it).map(Block::Warning),
        ("fixed", it) => read(it).map(Block::Fixed),
        (_, it) => line(it).map(Block::Line),
    };
    Some(Reply {
        audience: read(&reply["audience"])?,
        blocks: each(&reply["blocks"], block)?,
        footer: read(&reply["footer"])?,
        chart: read(&reply["chart"])?,
        buttons: each(&reply["buttons"], stored)?,
        ..Reply::default()
    })
}

/// No reply that was stored names a person or a role.
fn line(spans: &Value) -> Option<Line> {
    let style = |name: &Value| match name.as_str() {
        Some("bold") => Style::Bold,
        Some("italic") => Style::Italic,
        Some("struck") => Style::Struck,
        _ => Style::Plain,
    };
    let span = |span: &Value| match variant(span)? {
        ("own", it) => Some(Span::Own(read(&it[0])?, style(&it[1]))),
        ("user", it) => Some(Span::User(read(&it[0])?, style(&it[1]))),
        ("code", it) => read(it).map(Span::Code),
        ("time", it) => read(it).map(Timestamp).map(Span::Time),
        (_, it) => {
            let options = [read::<Vec<_>>(&it["arguments"])?, read(&it["options"])?].concat();
            Some(Span::Example(Example { command: read(&it["command"])?, options }))
        }
    };
    Some(each(spans, span)?.into_iter().fold(Line::new(), Line::span))
}

/// The name and content of an enum's variant.
fn variant(value: &Value) -> Option<(&str, &Value)> {
    let tagged = || value.as_object()?.iter().next().map(|(name, it)| (name.as_str(), it));
    value.as_str().map(|name| (name, value)).or_else(tagged)
}

fn each<T>(list: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    list.as_array()?.iter().map(item).collect()
}

fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}
