//! Tables anywhere inside JSON or YAML: those of 5etools and Datasworn, which mark theirs, and
//! otherwise any list or map that has a table's shape, as Tracery's rules do.

mod cells;
mod markup;
mod node;
pub mod yaml;

use std::collections::{HashMap, HashSet};

pub use self::node::Node;
use super::candidate::{Candidate, Candidates, Label, Standing};
use super::chances::cell;
use super::error::{Cause, ReadError};
use super::grid::{Grid, Header, Role};
use super::imported::{ImportedTable, Rows};
use super::markdown::inline;
use super::notes::{Lines, Notes};
use super::question::Choices;
use super::stated_die;
use crate::base::budget;
use crate::base::words::shortened;
use crate::table::{Chance, Weight};

const NAMES: [&str; 4] = ["caption", "name", "title", "option"];
const DICE: [&str; 4] = ["dice", "die", "diceExpression", "formula"];
/// Keys for the rows themselves, which are no name for them.
const ROWS: [&str; 10] = [
    "rows", "table", "tables", "entries", "results", "items", "options", "values", "data",
    "choices",
];
/// Keys for lists that are about the file.
const ABOUT: [&str; 5] = ["tags", "authors", "keywords", "meta", "metadata"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    FiveETools,
    Datasworn,
    Plain,
}

impl Kind {
    /// Whose table this is, if it is marked as one.
    fn of_table(node: &Node) -> Option<Self> {
        let has = |key| node.get(key).is_some();
        let kind = node.text_at(&["type"]).unwrap_or_default();
        if has("rows") && (has("oracle_type") || kind == "oracle_rollable") {
            return Some(Self::Datasworn);
        }
        let has_cells = has("rows") && (has("colLabels") || kind == "table" && has("caption"));
        (has_cells || has("table") && (has("diceExpression") || has("diceType")))
            .then_some(Self::FiveETools)
    }
}

/// Reads every table, and names the format. `syntax` is the name of one that has no other.
pub fn read(
    root: &Node,
    syntax: &'static str,
    choices: &Choices,
) -> Result<(&'static str, Candidates), ReadError> {
    let is = |kind| root.holds(&|node| Kind::of_table(node) == Some(kind));
    let symbols: HashSet<_> = root.fields().iter().map(|(key, _)| &**key).collect();
    let has_link =
        |node: &Node| node.text().is_some_and(|it| markup::with_links(it, &symbols).0 != it);
    let (kind, format, is_grammar) =
        if root.get("datasworn_version").is_some() || is(Kind::Datasworn) {
            (Kind::Datasworn, "Datasworn", false)
        } else if root.get("_meta").is_some_and(|it| it.get("sources").is_some())
            || is(Kind::FiveETools)
        {
            (Kind::FiveETools, "5etools JSON", false)
        } else if root.holds(&has_link) {
            (Kind::Plain, "a Tracery grammar", true)
        } else {
            (Kind::Plain, syntax, false)
        };
    if kind == Kind::Plain && is_character(root) {
        return Err(Cause::Character.into());
    }
    let found = if kind != Kind::Plain || is_grammar {
        Candidates::marked()
    } else {
        Candidates::default()
    };
    let mut search = Search { kind, choices, symbols: None, names: Vec::new(), found };
    if is_grammar {
        search.symbols = Some(symbols);
        for (symbol, rules) in root.fields() {
            let rules =
                if rules.text().is_some() { std::slice::from_ref(rules) } else { rules.items() };
            search.offer_list(rules, Place { name: Some(symbol), ..Place::default() })?;
        }
    } else {
        search.visit(root, Place::default())?;
    }
    let Search { mut found, names, .. } = search;
    // Many of a book's tables are called "Feature", each in a chapter of its own.
    let mut seen = HashMap::<_, usize>::new();
    for candidate in &found.all {
        *seen.entry(candidate.label.title.clone()).or_default() += 1;
    }
    let mut firsts = HashSet::new();
    for (Candidate { label, .. }, outer) in found.all.iter_mut().zip(names) {
        let keeps_name = kind != Kind::Plain && firsts.insert(label.title.clone());
        if let (Some(name), Some(outer), 2..) = (label.title.clone(), outer, seen[&label.title])
            && !keeps_name
        {
            label.title = Some(format!("{outer} {name}"));
            label.aliases.push(name);
        }
    }
    if found.all.is_empty() { Err(Cause::NoTableInData.into()) } else { Ok((format, found)) }
}

/// Whether this is a sheet from D&D Beyond, Foundry, Pathbuilder or Roll20.
fn is_character(root: &Node) -> bool {
    let inner =
        ["data", "character", "system", "build"].into_iter().filter_map(|key| root.get(key));
    inner.chain([root]).any(|sheet| {
        let has_scores = sheet.get("abilities").is_some_and(|scores| scores.get("dex").is_some());
        has_scores
            || ["baseHitPoints", "prototypeToken", "attribs"]
                .iter()
                .any(|key| sheet.get(key).is_some())
    })
}

/// What the maps round a value say of it.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    name: Option<&'a str>,
    outer_name: Option<&'a str>,
    die: Option<&'a str>,
}

impl<'a> Place<'a> {
    fn label(self) -> Label {
        self.name.map(short).map(Label::named).unwrap_or_default()
    }

    fn called(self, name: Option<&'a str>) -> Self {
        if name.is_some() { Self { name, outer_name: self.name, ..self } } else { self }
    }
}

struct Search<'a> {
    kind: Kind,
    choices: &'a Choices,
    /// The names of a grammar's rules.
    symbols: Option<HashSet<&'a str>>,
    /// For each candidate, the name of what holds it.
    names: Vec<Option<String>>,
    found: Candidates,
}

impl Search<'_> {
    fn visit(&mut self, node: &Node, place: Place) -> Result<(), Cause> {
        let about = |keys| node.text_at(keys).filter(|_| !is_all_weights(node));
        let place = Place { die: about(&DICE).or(place.die), ..place.called(about(&NAMES)) };
        let is_plain = self.kind == Kind::Plain;
        let items = node.items();
        if !is_plain && Kind::of_table(node).is_some() {
            return self.offer_grid(self.marked(node), place);
        } else if is_plain && !items.is_empty() && items.iter().all(|item| item.text().is_some()) {
            return self.offer_list(items, place);
        } else if let Some(texts) = is_plain.then(|| with_colons(items)).flatten() {
            return self.offer_list(&texts, place);
        } else if let Some(grid) = is_plain.then(|| shaped(node)).flatten() {
            return self.offer_grid(grid, place);
        }
        for (key, inner) in node.fields() {
            let is_name = is_plain && !ROWS.contains(&&*key.to_lowercase());
            if !cells::is_private(key) && !ABOUT.contains(&&**key) {
                self.visit(inner, place.called(is_name.then_some(key)))?;
            }
        }
        items.iter().try_for_each(|item| self.visit(item, place))
    }

    fn marked(&self, table: &Node) -> Result<Grid, Cause> {
        let rows = table.get("rows").or_else(|| table.get("table")).map_or(&[][..], Node::items);
        if let Some(header) = table.get("colLabels") {
            return cells::of_lists(header.items(), rows);
        }
        if rows.iter().all(|row| row.fields().is_empty()) {
            return cells::of_lists(&[], rows);
        }
        let text = |row: &Node| {
            let texts =
                ["text", "text2", "text3", "result", "item"].iter().filter_map(|key| row.get(key));
            let plain = |text: String| {
                if self.kind == Kind::Datasworn { inline::plain(&text) } else { text }
            };
            texts
                .map(cells::words)
                .map(plain)
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join(" · ")
        };
        // A row without a roll is a heading among the others.
        let cells = |row| vec![cells::roll(row).unwrap_or_else(|| "-".to_owned()), text(row)];
        cells::grid(vec!["roll".to_owned(), "text".to_owned()], rows.iter().map(cells))
    }

    fn offer_grid(&mut self, grid: Result<Grid, Cause>, place: Place) -> Result<(), Cause> {
        budget::spend(200_000);
        let mut grid = match grid {
            Ok(grid) => grid,
            Err(cause) => return self.offer(place, Standing::Sure, Err(cause.into())),
        };
        grid.context.die = place.die.and_then(|it| {
            stated_die::named_in(it).or_else(|| stated_die::named_in(&format!("d{it}")))
        });
        grid.context.is_in_prose = self.kind == Kind::FiveETools;
        grid.context.counts_rows = true;
        grid.offer(Some(place.label()), self.choices, "", &mut self.found)?;
        self.names.resize(self.found.all.len(), place.outer_name.map(short));
        Ok(())
    }

    fn offer_list(&mut self, items: &[Node], place: Place) -> Result<(), Cause> {
        // Under its die, a list has an entry for each total.
        let die = place
            .die
            .and_then(stated_die::named_in)
            .filter(|die| stated_die::fits(die, items.len() as u64));
        if let Some((low, _)) = die.as_deref().and_then(stated_die::totals) {
            let rows = (low..=i64::MAX)
                .zip(items)
                .map(|(roll, item)| vec![roll.to_string(), cells::words(item)]);
            return self
                .offer_grid(cells::grid(vec!["roll".to_owned(), "text".to_owned()], rows), place);
        }
        let mut rows = Rows::default();
        let mut notes = Notes::default();
        let mut lossy = Lines::default();
        let filled = (1..).zip(items).try_for_each(|(number, item)| {
            let mut text = cells::words(item);
            if let Some(symbols) = &self.symbols {
                let (linked, is_lossy) = markup::with_links(&text, symbols);
                is_lossy.then(|| lossy.add(number, &text));
                text = linked;
            }
            rows.push(Some(number), &text, Chance::Weight(Weight::ONE))
        });
        notes.explain("Each entry has weight 1.");
        notes.warn_of(&lossy, "Tracery's modifiers and saved choices are not applied");
        let table = filled.and_then(|()| {
            if items.is_empty() {
                Err(Cause::NoRows.into())
            } else {
                Ok(ImportedTable { rows: rows.finish(&mut notes)?, notes, ..Default::default() })
            }
        });
        let standing = match items {
            [] => Standing::Unfit,
            _ if self.symbols.is_some() => Standing::Sure,
            _ => Standing::Unsure,
        };
        self.offer(place, standing, table)
    }

    fn offer(
        &mut self,
        place: Place,
        standing: Standing,
        table: Result<ImportedTable, ReadError>,
    ) -> Result<(), Cause> {
        self.names.push(place.outer_name.map(short));
        self.found.offer(place.label(), standing, ImportedTable::counted_by_row(table))
    }
}

fn short(name: &str) -> String {
    markup::without_tags(&shortened(name, 200))
}

/// Whether it gives each of several words a number, so that `Title` or `Die` is just one of them.
fn is_all_weights(node: &Node) -> bool {
    let is_weight = |(key, value): &(String, Node)| {
        !cell::is_numeric(key) && value.text().is_some_and(cell::is_numeric)
    };
    node.fields().len() > 2 && node.fields().iter().all(is_weight)
}

/// A list of texts, of which YAML has made a map out of each that has a colon.
fn with_colons(items: &[Node]) -> Option<Vec<Node>> {
    let text = |item: &Node| match item.fields() {
        [(key, value)] if Role::of(key) != Role::Text => {
            Some(format!("{key}: {}", value.text().filter(|it| !cell::is_numeric(it))?))
        }
        _ => item.text().map(str::to_owned),
    };
    items.iter().find(|item| item.text().is_some())?;
    items.iter().map(|item| text(item).map(Node::Text)).collect()
}

/// The grid of a list or map that has a table's shape, and holds no other tables.
fn shaped(node: &Node) -> Option<Result<Grid, Cause>> {
    let items = node.items();
    let is_flat =
        |row: &Node| matches!(row, Node::List(cells) if cells.iter().all(|it| it.text().is_some()));
    if !items.is_empty() && items.iter().all(is_flat) {
        return Some(cells::of_lists(&[], items).map(|mut grid| {
            grid.header = Header::Unmarked;
            grid
        }));
    }
    let holds_rows = |(key, value): &(String, Node)| {
        let is_rows = ROWS.contains(&&*key.to_lowercase()) && value.text().is_none();
        is_rows || value.items().iter().any(|item| item.text().is_none())
    };
    let states_odds = |(key, value): &(String, Node)| {
        matches!(Role::of(key), Role::Odds(_)) && value.text().is_some_and(cell::is_numeric)
    };
    let is_record =
        |row: &Node| row.fields().iter().any(states_odds) || !row.fields().iter().any(holds_rows);
    if items.iter().any(|item| !item.fields().is_empty()) && items.iter().all(is_record) {
        return Some(cells::of_records(items));
    }

    let has_about = !is_all_weights(node);
    let is_about = |key: &str| {
        has_about
            && NAMES
                .iter()
                .chain(&DICE)
                .chain(&["description"])
                .any(|it| key.eq_ignore_ascii_case(it))
    };
    let fields: Vec<_> =
        node.fields().iter().filter(|(key, _)| !is_about(key) && !cells::is_private(key)).collect();
    let by_roll = fields.iter().filter(|(key, value)| {
        cell::is_numeric(key) && value.items().is_empty() && !value.fields().iter().any(holds_rows)
    });
    let by_weight = fields.iter().filter(|(_, value)| value.text().is_some_and(cell::is_numeric));
    let by_roll = by_roll.count();
    let by_weight = by_weight.count();
    let has_only_texts = fields.iter().all(|(_, value)| value.text().is_some());
    let header = match fields.len() {
        0 => return None,
        all if by_roll * 2 > all => ["roll", "text"],
        all if all > 1 && has_only_texts && by_weight * 2 > all => ["text", "chance"],
        _ => return None,
    };
    let mut rows: Vec<_> =
        fields.iter().map(|(key, value)| vec![key.clone(), cells::words(value)]).collect();
    // Keys are often sorted as words, with 10 before 2.
    rows.sort_by_cached_key(|row| {
        cell::range(&cell::normalised(&row[0])).ok().map(|it| it.bounds())
    });
    Some(cells::grid(header.map(str::to_owned).into(), rows.into_iter()))
}
