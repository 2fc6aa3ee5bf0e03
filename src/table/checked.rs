//! A definition that has passed every check, with its real odds.

use std::collections::{BTreeSet, HashMap};

use super::die_odds::Die;
use super::layout::Layout;
use super::machine::{Machine, Probability};
use super::text::{Link, bracketed};
use super::{
    Chance, Definition, Drawn, Guesses, Leftover, Row, Style, TableError, TableName, Warning,
    limits, shares,
};
use crate::base::budget;

/// The steps of checking a row and finding its odds.
const ROW_COST: usize = 500;

/// A table that can be drawn from.
#[derive(Clone, Debug)]
pub struct Table {
    definition: Definition,
    pub(super) method: Method,
    /// The real chance of each row and then of the default.
    pub(super) chances: Vec<f64>,
    warnings: Vec<Warning>,
    links: Vec<TableName>,
    linking_choices: Vec<usize>,
    bytes: usize,
}

/// How a draw is made.
#[derive(Clone, Debug)]
pub(super) enum Method {
    /// It gives one choice.
    One {
        machine: Machine,
        /// The machine's odds as whole numbers, the default's last.
        shares: Vec<u128>,
        layout: Option<Layout>,
    },
    /// It tries every row on its own chance.
    Each(Vec<Probability>),
}

impl Table {
    /// Checks a definition against every rule and limit, and works out its odds.
    pub fn new(mut definition: Definition) -> Result<Self, TableError> {
        check_texts(&definition)?;
        budget::spend(ROW_COST * definition.rows.len());
        let rows = definition.rows.len();
        let is_deck = definition.style == Style::Deck;
        definition.drawn.retain(|&card| is_deck && card < rows);
        let (method, warnings) = match definition.style {
            Style::Drops => each_row(&definition)?,
            Style::Repeat | Style::Deck => one_choice(&definition)?,
        };
        let (links, linking_choices) = find_links(&definition);
        let chances = method.chances();
        let table =
            Self { definition, method, chances, warnings, links, linking_choices, bytes: 0 };
        Ok(Self { bytes: table.count_bytes(), ..table })
    }

    /// The table with every card in its deck, and the cards that were out.
    pub fn without_drawn(mut self) -> (Self, Drawn) {
        let drawn = std::mem::take(&mut self.definition.drawn);
        (self, drawn)
    }

    pub(crate) fn with_guesses(mut self, guesses: Guesses) -> Self {
        self.definition.guesses = guesses;
        self
    }

    /// What the table was made from.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// The real chance of each row, with every card in the deck. Except in a drops table, what
    /// they leave is the default's.
    pub fn real_chances(&self) -> Vec<Probability> {
        match &self.method {
            Method::One { machine, .. } => {
                (0..machine.len()).filter_map(|row| machine.real_probability_of(row)).collect()
            }
            Method::Each(chances) => chances.clone(),
        }
    }

    /// What is probably not meant, in the order of the rows.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The text of a row, or for any later index of the default.
    pub fn text_of(&self, choice: usize) -> &str {
        self.definition.rows.get(choice).map_or(&self.definition.default, |row| &row.text)
    }

    /// The text of each row and then of the default.
    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        (0..=self.definition.rows.len()).map(|choice| self.text_of(choice))
    }

    /// The tables that this one names, each once and in order.
    pub fn links(&self) -> &[TableName] {
        &self.links
    }

    /// About how much memory this takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn count_bytes(&self) -> usize {
        /// A row, its share, its place in the machine, its chance and the allocator's margin.
        const PER_CHOICE: usize = size_of::<Row>() + 16 + 56 + 8 + 8 + 24;
        let link_bytes = |name: &TableName| size_of::<TableName>() + 2 * name.key().len() + 48;
        size_of::<Self>()
            + self.texts().map(|text| text.len() + PER_CHOICE).sum::<usize>()
            + self.links.iter().map(link_bytes).sum::<usize>()
            + self.layout().map_or(0, Layout::bytes)
            + size_of_val(self.warnings.as_slice())
    }

    /// The choices whose text has a link.
    pub(super) fn linking_choices(&self) -> &[usize] {
        &self.linking_choices
    }

    pub(super) fn layout(&self) -> Option<&Layout> {
        match &self.method {
            Method::One { layout, .. } => layout.as_ref(),
            Method::Each(_) => None,
        }
    }
}

fn find_links(Definition { rows, default, .. }: &Definition) -> (Vec<TableName>, Vec<usize>) {
    // Rows often repeat their brackets, and telling dice from a name takes a parse.
    let mut read = HashMap::new();
    let mut names = BTreeSet::new();
    let mut choices = Vec::new();
    for (choice, text) in rows.iter().map(|row| &row.text).chain([default]).enumerate() {
        budget::spend(2 * text.len());
        let mut has_link = false;
        for source in bracketed(text).map(|span| &text[span]) {
            has_link |= *read.entry(source).or_insert_with(|| {
                Link::read(source).map(|link| names.insert(link.table)).is_some()
            });
        }
        choices.extend(has_link.then_some(choice));
    }
    (names.into_iter().collect(), choices)
}

fn check_texts(Definition { rows, default, .. }: &Definition) -> Result<(), TableError> {
    let too_long =
        |text: &str| Some(text.chars().count()).filter(|&n| n > limits::MAX_ROW_CHARACTERS);
    if rows.len() > limits::MAX_ROWS {
        return Err(TableError::TooManyRows(rows.len()));
    }
    for (row, Row { text, .. }) in rows.iter().enumerate() {
        if text.trim().is_empty() {
            return Err(TableError::EmptyRow(row));
        }
        if let Some(characters) = too_long(text) {
            return Err(TableError::RowTooLong { row, characters });
        }
    }
    if default.trim().is_empty() {
        return Err(TableError::EmptyDefault);
    }
    if let Some(characters) = too_long(default) {
        return Err(TableError::DefaultTooLong(characters));
    }
    match rows.iter().map(|row| row.text.len()).sum() {
        0..=limits::MAX_TABLE_TEXT_BYTES => Ok(()),
        bytes => Err(TableError::TooMuchText(bytes)),
    }
}

fn each_row(definition: &Definition) -> Result<(Method, Vec<Warning>), TableError> {
    if definition.die.is_some() {
        return Err(TableError::DropsWithDie);
    }
    let chances = definition.rows.iter().enumerate().map(|(index, row)| match row.chance {
        Chance::Fixed(probability) => Ok(probability),
        _ => Err(TableError::DropsNeedFixedChances(index)),
    });
    let chances = chances.collect::<Result<Vec<_>, _>>()?;
    if definition.leftover == Leftover::Reroll {
        return Err(TableError::DropsCannotReroll);
    }
    let zeros = (0..chances.len()).filter(|&row| chances[row] == Probability::ZERO);
    let warnings = zeros.map(|row| Warning::Zero { row }).collect();
    Ok((Method::Each(chances), warnings))
}

fn one_choice(definition: &Definition) -> Result<(Method, Vec<Warning>), TableError> {
    let rows = &definition.rows;
    let rerolls = definition.leftover == Leftover::Reroll;
    let (mut shares, warnings, layout) = match &definition.die {
        Some(die) => {
            let ranges = rows.iter().enumerate().map(|(index, row)| match row.chance {
                Chance::Range(range) => Ok(range),
                other => Err(TableError::DieWithoutRange { row: index, chance: other.to_string() }),
            });
            let ranges = ranges.collect::<Result<Vec<_>, _>>()?;
            let (layout, warnings) = Layout::new(Die::parse(die)?, &ranges, rerolls);
            (layout.shares(0), warnings, Some(layout))
        }
        None => {
            if let Some(row) = rows.iter().find(|row| matches!(row.chance, Chance::Range(_))) {
                return Err(TableError::RangeWithoutDie(row.chance.to_string()));
            }
            let (shares, warnings) = shares::of_rows(rows)?;
            (shares, warnings, None)
        }
    };
    if rerolls {
        shares[rows.len()] = 0;
    }
    let whole = shares.iter().sum();
    if whole == 0 {
        return Err(TableError::NothingToRerollTo);
    }
    let chances = shares[..rows.len()].iter().map(|&share| Probability::share(share, whole));
    Ok((Method::One { machine: Machine::with_choices(chances)?, shares, layout }, warnings))
}
