//! Columns whose headers do not say what they are for, and what is asked about them.

use super::column::{self, Column};
use super::{Line, Role};
use crate::base::words::is_digits;
use crate::import::chances::{Meaning, cell};
use crate::import::notes::excerpt;
use crate::import::question::{Choices, Numbers, Question};

/// Takes the odds from a column of weights that may be what things weigh, or is said to be.
pub fn doubt_weights(columns: &mut [Column], choices: &Choices) {
    let is_shop = columns.iter().any(|column| column.label.to_lowercase().starts_with("cost"));
    // An answer about one table's numbers must not undo the weights of the others.
    let is_text = choices.numbers == Some(Numbers::Text)
        && choices.pick.as_ref().is_none_or(|pick| is_digits(pick));
    for column in columns.iter_mut().filter(|column| column.role == Role::Odds(Meaning::Weights)) {
        if is_shop && column.at > 0 && column.label.eq_ignore_ascii_case("weight") {
            column.role = Role::Unknown;
        } else if is_text {
            column.role = Role::Detail;
        }
    }
}

/// Gives a role to numbers under unknown headers, in a table with no other odds. `unknown` and
/// `picked` are places in the grid.
pub fn settle_numbers(
    columns: &mut Vec<Column>,
    unknown: &[usize],
    picked: &[usize],
    told: Option<Numbers>,
    header: Option<&Line>,
) -> Result<(), Question> {
    let is_unknown = |column: &&Column| unknown.contains(&column.at);
    let picked_unknown = Vec::from_iter(unknown.iter().filter(|at| picked.contains(at)));
    let (odds, told) = match (unknown, &picked_unknown[..]) {
        ([], _) => return Ok(()),
        (_, [only]) if picked.len() < columns.len() => (**only, told.unwrap_or(Numbers::Weights)),
        (_, [_, ..]) => (unknown[0], Numbers::Text),
        ([only], []) => match (told, columns.iter().find(is_unknown)) {
            (Some(told), _) => (*only, told),
            (None, Some(column)) if !are_shares(column) => return Err(about_numbers(column)),
            _ => return Ok(()),
        },
        _ if told == Some(Numbers::Text) || !picked.is_empty() => (unknown[0], Numbers::Text),
        _ => {
            let text = "Several columns have numbers that could be weights. Which is meant?";
            return Err(about_columns(text, columns.iter().filter(is_unknown), header, true));
        }
    };
    if told != Numbers::Text && columns.iter().any(|column| !column.is_numeric) {
        columns
            .retain(|other| other.at == odds || !is_unknown(&other) || picked.contains(&other.at));
    }
    // Beside one figure, the only other column is what the row gives.
    if let ([_], [first, second]) = (unknown, &mut columns[..]) {
        if first.at == odds { second } else { first }.role = Role::Text;
    }
    for column in columns.iter_mut().filter(|column| unknown.contains(&column.at)) {
        column.role = match told {
            Numbers::Weights if column.at == odds => Role::Odds(Meaning::Weights),
            Numbers::Rolls if column.at == odds => Role::Odds(Meaning::Rolls),
            _ => Role::Detail,
        };
    }
    Ok(())
}

fn about_numbers(column: &Column) -> Question {
    let mut question = Question::about_numbers(&format!("under {}", column.name()));
    // A range is no weight, and a percentage no roll.
    question.offers.retain(|offer| match offer.options[0].1.as_str() {
        "weights" => !column.has(cell::is_span),
        "rolls" => !column.has(cell::is_explicit),
        _ => true,
    });
    question
}

/// Whether the numbers add up to 1 or to 100, as no prices do.
fn are_shares(column: &Column) -> bool {
    let total: Option<f64> = column.numbers.iter().map(|number| cell::share(number)).sum();
    total.is_some_and(|total| (total - 1.0).abs() < 0.011 || (total - 100.0).abs() < 1e-6)
}

/// Whether these columns of words may each be a list of its own.
pub fn may_be_lists(columns: &[&Column], body: &[Line]) -> bool {
    let ends_early = |column: &&Column| {
        let filled = body.iter().take_while(|line| !line.cell(column.at).is_empty()).count();
        1 < filled
            && body[filled..].iter().all(|line| line.cell(column.at).is_empty())
            && filled < body.len()
    };
    columns.len() > 1
        && columns.iter().all(|column| column.has_only_words() && column.role != Role::Detail)
        && (columns.iter().all(|column| column.role == Role::Unknown)
            || columns.iter().any(ends_early))
}

/// `first` is the header, or a line that may be one. `may_join` is whether the columns could all be
/// parts of one row.
pub fn about_columns<'a>(
    text: &str,
    columns: impl Iterator<Item = &'a Column>,
    first: Option<&Line>,
    may_join: bool,
) -> Question {
    let columns = Vec::from_iter(columns);
    let each = [("column", Choices::EACH), ("table", Choices::EACH)];
    let mut question = Question::new(text).offer("A table for each", &each);
    if may_join {
        question = question.offer("All in one row", &[("column", Choices::ALL)]);
    }
    for column in &columns {
        let label = excerpt(first.map_or("", |first| first.cell(column.at)));
        let number = (column.at + 1).to_string();
        let is_clear = |other: &&Column| {
            other.at == column.at || first.is_some_and(|first| first.cell(other.at) != label)
        };
        let is_typable = column::is_label(&label) && !label.contains([',', '…']);
        let pick = if is_typable && columns.iter().all(is_clear) { &label } else { &number };
        let name = if label.is_empty() { column.name() } else { format!("“{label}”") };
        question = question.offer(format!("Only {name}"), &[("column", pick)]);
    }
    question
}
