//! The one place that decides where a table starts and what it is called. Text, Markdown, HTML, CSV
//! and workbooks all reach it as [`Block`]s.

mod cuts;
mod list;

use self::cuts::Stack;
use self::list::List;
use super::candidate::{Candidates, Label, MAX_CANDIDATES, Standing};
use super::error::Cause;
use super::grid::{Context, Grid, Header};
use super::notes::{Lines, Notes};
use super::question::Choices;
use super::stated_die;
use crate::base::budget;
use crate::base::words::shortened;

/// The steps of finding a grid's header and judging it, however few its lines.
const GRID_COST: usize = 200_000;
/// So many items make a candidate of a list in prose that has no title.
const LEAST_UNTITLED: usize = 4;

pub enum Block<'a> {
    Heading(&'a str),
    /// A title that starts no section.
    Caption(&'a str),
    Prose(&'a str),
    /// One of a list's, with its roll if it has one.
    Item(Option<&'a str>, &'a str),
    /// More of the last item.
    Wrapped(&'a str),
    /// The end of a list.
    Break,
    /// The start of a table, and what separates its cells if that could also be part of one.
    Table(Header, Option<char>),
    /// One line of the table, which may be blank.
    Cells(Vec<Box<str>>),
    /// The name of the list or table that has just ended.
    Name(&'a str),
    /// What looks like a row, and is in no table.
    Stray(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
enum Last {
    Title,
    Prose,
    Table,
}

pub struct Segmenter<'a> {
    pub choices: &'a Choices,
    /// The file's name, which a header may repeat.
    pub stem: &'a str,
    /// Whether this is a document, where many tables and lists are not for rolling on.
    pub is_prose: bool,
    title: Option<String>,
    is_title_used: bool,
    die_in_prose: Option<String>,
    last: Last,
    list: List,
    stack: Stack,
    /// The last grid, which the next may go on with.
    held: Option<Grid>,
    grids: usize,
    found: Candidates,
    strays: Lines,
    /// Prose that gives something by dice, which no draw will.
    unread_dice: Lines,
}

impl<'a> Segmenter<'a> {
    pub fn new(choices: &'a Choices, stem: &'a str) -> Self {
        Self {
            choices,
            stem,
            is_prose: false,
            title: None,
            is_title_used: false,
            die_in_prose: None,
            last: Last::Prose,
            list: List::default(),
            stack: Stack::default(),
            held: None,
            grids: 0,
            found: Candidates::default(),
            strays: Lines::default(),
            unread_dice: Lines::default(),
        }
    }

    pub fn take(&mut self, line: usize, block: Block) -> Result<(), Cause> {
        if !matches!(block, Block::Item(..) | Block::Wrapped(_) | Block::Name(_)) {
            self.end_list(None)?;
        }
        match block {
            Block::Heading(text) | Block::Caption(text) => {
                self.title = Some(shortened(text, 200).into());
                self.is_title_used = false;
                self.last = Last::Title;
                let earlier =
                    self.die_in_prose.take().filter(|_| matches!(block, Block::Caption(_)));
                self.die_in_prose = die_to_roll(text).or(earlier);
            }
            Block::Prose(text) => {
                if is_a_result(text) {
                    self.unread_dice.add(line, text);
                } else if !self.is_prose {
                    self.found.unread.add(line, text);
                }
                self.die_in_prose = die_to_roll(text).or(self.die_in_prose.take());
                self.last = Last::Prose;
            }
            Block::Item(roll, text) => {
                if !self.list.goes_on_with(roll) {
                    self.end_list(None)?;
                }
                self.list.add(line, roll, text)?;
            }
            Block::Wrapped(text) => self.list.extend(line, text),
            Block::Break => {}
            Block::Table(header, separator) => {
                let context = Context { separator, ..self.context() };
                let ended = self.stack.start(Grid::new(header, context));
                self.hold(ended)?;
            }
            Block::Cells(cells) => {
                if let Some(ended) = self.stack.push(line, cells, &mut self.found.unread) {
                    self.hold(ended)?;
                }
            }
            Block::Name(name) if self.is_in_list() => self.end_list(Some(name))?,
            Block::Name(name) if self.last == Last::Table => {
                self.grid().context.name = Some(name.to_owned());
            }
            Block::Name(_) => {}
            Block::Stray(text) => self.strays.add(line, text),
        }
        Ok(())
    }

    /// The open table, for what a format says of it apart from its cells.
    pub fn grid(&mut self) -> &mut Grid {
        &mut self.stack.open
    }

    pub fn is_in_list(&self) -> bool {
        self.list.first_line().is_some()
    }

    pub fn is_below_title(&self) -> bool {
        self.last == Last::Title && !self.is_in_list()
    }

    /// Whether a die has just been named, so that a bare number may be a roll.
    pub fn expects_rolls(&self) -> bool {
        self.last == Last::Title && self.title_die().is_some()
    }

    pub fn title_die(&self) -> Option<String> {
        self.title.as_deref().filter(|_| !self.is_title_used).and_then(stated_die::named_in)
    }

    pub fn finish(mut self, notes: &mut Notes) -> Result<Candidates, Cause> {
        self.end_list(None)?;
        self.end_grids()?;
        notes.warn_of(&self.strays, "Outside any table, so left out");
        notes.warn_of(&self.unread_dice, "Dice outside any table, which no draw will roll");
        Ok(self.found)
    }

    /// That of the table that starts here.
    fn context(&mut self) -> Context {
        let is_title_used = std::mem::replace(&mut self.is_title_used, true);
        Context {
            is_in_prose: self.is_prose,
            is_adjacent: std::mem::replace(&mut self.last, Last::Table) == Last::Table,
            title: self.title.clone().filter(|_| !is_title_used),
            section: self.title.clone().filter(|_| is_title_used),
            die_in_prose: self.die_in_prose.take(),
            ..Context::default()
        }
    }

    fn end_list(&mut self, name: Option<&str>) -> Result<(), Cause> {
        let Some((line, first)) = self.list.first_line() else { return Ok(()) };
        let first = first.to_owned();
        let list = std::mem::take(&mut self.list);
        let is_titled = self.title.is_some()
            && !self.is_title_used
            && (self.last == Last::Title || list.is_numbered() || !self.is_prose);
        let fits = |die: &String| stated_die::fits(die, list.len());
        let is_below_die = self.last == Last::Title || !self.is_prose;
        let die = self.title_die().filter(|die| fits(die) || is_below_die || list.has_ranges());
        let die = die.or_else(|| self.die_in_prose.clone().filter(fits));
        let is_enough = list.len() >= if is_titled { 2 } else { LEAST_UNTITLED as u64 };
        let (has_odds, table) = list.read(die, self.die_in_prose.as_deref(), self.choices);
        let standing = if has_odds || name.is_some() { Standing::Sure } else { Standing::Unsure };
        if self.is_prose && standing == Standing::Unsure && !is_enough {
            self.found.unread.add(line, &first);
            self.last = Last::Prose;
            return Ok(());
        }
        let title = self.title.clone().filter(|_| is_titled || has_odds && !self.is_title_used);
        let title = name.map(str::to_owned).or(title);
        let aliases = Vec::from_iter(self.title.clone());
        let label = Label { title, is_name: name.is_some(), aliases, line: Some(line) };
        // A list of notes leaves the heading and the die to the table below it.
        if standing == Standing::Sure || !self.is_prose {
            self.context();
        }
        self.last = Last::Prose;
        budget::spend(GRID_COST);
        self.end_grids()?;
        self.found.offer(label, standing, table)
    }

    fn end_grids(&mut self) -> Result<(), Cause> {
        let ended = self.stack.start(Grid::default());
        self.hold(ended)?;
        self.held.take().map_or(Ok(()), |grid| self.read(grid))
    }

    /// Keeps a grid that has ended until the next shows whether it goes on.
    fn hold(&mut self, grid: Grid) -> Result<(), Cause> {
        if grid.lines.is_empty() {
            return Ok(());
        }
        budget::spend(GRID_COST);
        self.grids += 1;
        if self.grids > MAX_CANDIDATES {
            return Err(Cause::TooManyTables);
        }
        let apart = match &mut self.held {
            Some(held) => cuts::join(held, grid),
            None => Some(grid),
        };
        apart.and_then(|grid| self.held.replace(grid)).map_or(Ok(()), |grid| self.read(grid))
    }

    fn read(&mut self, grid: Grid) -> Result<(), Cause> {
        for grid in cuts::tables_in(grid)? {
            budget::spend(GRID_COST);
            grid.offer(None, self.choices, self.stem, &mut self.found)?;
        }
        Ok(())
    }
}

/// The die of "Each dawn, roll a d20."
fn die_to_roll(line: &str) -> Option<String> {
    let (_, rest) = line.split_once("Roll ").or_else(|| line.split_once("roll "))?;
    stated_die::mentioned_in(&rest[..rest.floor_char_boundary(40)])
}

/// Whether a line gives something by dice, as "Coins: 2d6 × 100 cp" does beside a hoard's table.
fn is_a_result(line: &str) -> bool {
    let is_coin =
        |word: &str| ["cp", "sp", "ep", "gp", "pp"].contains(&word.to_lowercase().as_str());
    die_to_roll(line).is_none()
        && stated_die::mentioned_in(line).is_some()
        && line.split(|letter: char| !letter.is_alphabetic()).any(is_coin)
}
