//! A definition that has passed every check, with its real odds.

use super::die::Die;
use super::layout::Layout;
use super::{Chance, Definition, Leftover, Row, Style, TableError, Warning, limits, shares};
use crate::machine::{Machine, Probability};

/// A table that can be drawn from.
#[derive(Clone, Debug)]
pub struct Table {
    definition: Definition,
    pub(super) method: Method,
    warnings: Vec<Warning>,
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
        let (rows, is_deck) = (definition.rows.len(), definition.style == Style::Deck);
        definition.drawn.retain(|&card| is_deck && card < rows);
        let (method, warnings) = match definition.style {
            Style::Drops => each_row(&definition)?,
            Style::Repeat | Style::Deck => one_choice(&definition)?,
        };
        Ok(Self { definition, method, warnings })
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
}

fn check_texts(Definition { rows, default, .. }: &Definition) -> Result<(), TableError> {
    let too_long = |text: &str| Some(text.chars().count()).filter(|&n| n > limits::ROW_CHARACTERS);
    if rows.len() > limits::ROWS {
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
        0..=limits::TABLE_TEXT_BYTES => Ok(()),
        bytes => Err(TableError::TooMuchText(bytes)),
    }
}

fn each_row(definition: &Definition) -> Result<(Method, Vec<Warning>), TableError> {
    let chances = definition.rows.iter().enumerate().map(|(index, row)| match row.chance {
        Chance::Fixed(probability) => Ok(probability),
        _ => Err(TableError::DropsNeedFixedChances(index)),
    });
    let chances = chances.collect::<Result<Vec<_>, _>>()?;
    if definition.die.is_some() {
        return Err(TableError::DropsNeedFixedChances(0));
    }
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
