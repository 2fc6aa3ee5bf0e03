//! One command's draws in progress.

use std::collections::HashMap;
use std::rc::Rc;

use super::script::{Kind, Part, parts};
use super::source::Source;
use super::{Draw, DrawError, Order, Outcome, Step};
use crate::dice::DiceBudget;
use crate::random::Generator;
use crate::table::text::{Link, Piece};
use crate::table::{Definition, LinkedTables, Style, limits};

pub struct Drawing<'a> {
    linked: &'a LinkedTables,
    order: Order,
    generator: &'a mut Generator,
    sources: Vec<Source<'a>>,
    /// The texts read so far, by table and choice.
    scripts: HashMap<(usize, usize), Rc<[Part]>>,
    dice: DiceBudget,
    nested_draws: u64,
    steps: usize,
    /// The text and the path of the draw in hand.
    text: String,
    path: Vec<Step>,
    outcome: Outcome,
}

/// Where a text is being resolved.
#[derive(Clone, Copy)]
struct Place {
    table: usize,
    /// How many tables this one is inside.
    depth: usize,
    /// False inside a phrase such as `A [[colour]] cloak`, which the haul counts whole.
    is_counted: bool,
}

impl<'a> Drawing<'a> {
    pub fn new(linked: &'a LinkedTables, order: Order, generator: &'a mut Generator) -> Self {
        Self {
            linked,
            order,
            generator,
            sources: linked.tables().iter().map(|it| Source::new(it, order.unique)).collect(),
            scripts: HashMap::new(),
            dice: DiceBudget::new(),
            nested_draws: 0,
            steps: 0,
            text: String::new(),
            path: Vec::new(),
            outcome: Outcome::default(),
        }
    }

    pub fn run(mut self) -> Result<Outcome, DrawError> {
        let root = Place { table: LinkedTables::ROOT, depth: 0, is_counted: true };
        let mut all_bytes = 0;
        for number in 0..self.order.count {
            if self.order.limits_each_draw {
                (self.dice, self.nested_draws) = (DiceBudget::new(), 0);
            }
            let choices = self.pick(root.table, self.order.modifier)?;
            if choices.is_empty() {
                break;
            }
            let mut bytes = 0;
            for index in choices {
                let roll = self.roll_for(root.table, index, self.order.modifier);
                self.resolve(root, index)?;
                let (text, path) = (std::mem::take(&mut self.text), std::mem::take(&mut self.path));
                bytes += text.len();
                all_bytes += text.len() + size_of::<Draw>();
                self.outcome.draws.push(Draw { number, index, text, roll, path });
            }
            if bytes > limits::MAX_DRAW_TEXT_BYTES {
                return Err(DrawError::TooMuchText(bytes));
            }
            if all_bytes > limits::MAX_COMMAND_TEXT_BYTES {
                return Err(DrawError::TooMuchInAll(number));
            }
        }
        Ok(self.finish())
    }

    fn finish(mut self) -> Outcome {
        for (place, (source, stored)) in
            self.sources.into_iter().zip(self.linked.tables()).enumerate()
        {
            let definition = stored.table.definition();
            let mut out = source.out;
            out.remove(&definition.rows.len());
            if definition.style == Style::Deck && out.len() > stored.drawn.len() {
                self.outcome.decks.push((place, out));
            }
        }
        self.outcome
    }

    /// The choices that one draw from a table gives: none if it has run out.
    fn pick(&mut self, table: usize, modifier: i64) -> Result<Vec<usize>, DrawError> {
        let definition = self.linked.tables()[table].table.definition();
        self.spend(if definition.style == Style::Drops { definition.rows.len() } else { 1 })?;
        let mut choices = Vec::new();
        self.sources[table].pick(modifier, self.generator, &mut choices);
        if choices.is_empty() {
            self.outcome.ran_out.insert(table);
        }
        Ok(choices)
    }

    fn roll_for(&mut self, table: usize, choice: usize, modifier: i64) -> Option<i64> {
        let layout = self.linked.tables()[table].table.layout()?;
        Some(layout.roll_for(choice, modifier, self.generator))
    }

    /// Writes out one choice, and adds it to the haul.
    fn resolve(&mut self, place: Place, choice: usize) -> Result<(), DrawError> {
        let source = self.linked.tables()[place.table].table.text_of(choice);
        let script = self.scripts.entry((place.table, choice));
        let script = Rc::clone(script.or_insert_with(|| parts(source).into()));
        let is_counted = place.is_counted && source != Definition::NOTHING;
        for part in script.iter() {
            self.write(&part.lead)?;
            let start = self.text.len();
            let inner = Place { is_counted: is_counted && part.kind == Kind::Link, ..place };
            for piece in &part.pieces {
                self.spend(10)?;
                match piece {
                    Piece::Words(words) => self.write(words)?,
                    Piece::Dice(dice) => {
                        let total = dice.roll_within(self.generator, &mut self.dice)?;
                        self.write(&total.to_string())?;
                    }
                    Piece::Link(link) => self.follow(inner, link)?,
                }
            }
            match part.kind {
                Kind::Thing if is_counted => self.outcome.haul.add_thing(&self.text[start..]),
                Kind::Amount if is_counted => self.outcome.haul.add_amount(&self.text[start..]),
                _ => {}
            }
        }
        Ok(())
    }

    fn follow(&mut self, from: Place, link: &Link) -> Result<(), DrawError> {
        let Some(table) = self.linked.find(&link.table) else {
            self.outcome.missing.insert(link.table.clone());
            if from.is_counted {
                self.outcome.haul.add_thing(&link.source);
            }
            return self.write(&link.source);
        };
        let place = Place { table, depth: from.depth + 1, ..from };
        let times = match &link.times {
            Some(dice) => dice.roll_within(self.generator, &mut self.dice)?.max(0).unsigned_abs(),
            None => 1,
        };
        let start = self.text.len();
        for done in 0..times {
            if place.depth >= limits::MAX_DEPTH {
                return Err(DrawError::TooDeep {
                    table: self.linked.tables()[table].info.name.clone(),
                });
            }
            let choices = self.pick(table, 0)?;
            if choices.is_empty() {
                break;
            }
            if self.nested_draws >= limits::MAX_NESTED_DRAWS as u64 {
                return Err(DrawError::TooManyNested(self.nested_draws + (times - done)));
            }
            self.nested_draws += 1;
            for index in choices {
                self.write(if self.text.len() > start { ", " } else { "" })?;
                let roll = self.roll_for(table, index, 0);
                if self.order.with_paths {
                    self.path.push(Step { table, index, roll, depth: place.depth });
                }
                self.resolve(place, index)?;
            }
        }
        self.write(if self.text.len() > start { "" } else { "nothing" })
    }

    fn write(&mut self, text: &str) -> Result<(), DrawError> {
        self.text.push_str(text);
        match self.text.len() {
            0..=limits::MAX_DRAW_TEXT_BYTES => Ok(()),
            bytes => Err(DrawError::TooMuchText(bytes)),
        }
    }

    fn spend(&mut self, steps: usize) -> Result<(), DrawError> {
        self.steps += steps;
        if self.steps <= limits::MAX_COMMAND_STEPS {
            return Ok(());
        }
        Err(DrawError::TooMuchInAll(self.outcome.draws.last().map_or(0, |draw| draw.number)))
    }
}
