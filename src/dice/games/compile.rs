//! Turns rules into steps. A rule with no dice becomes a formula, and whatever it asks of a pool
//! is noted on that pool's throw.

use super::file::{Checked, File, GameError, Ordered, Text, require};
use super::given::{BONUS, BonusDice};
use super::numbers::Numbers;
use super::pattern::check_name;
use super::template::Template;
use crate::dice::odds::steps::formula::{Formula, Slot};
use crate::dice::odds::steps::step::{Step, Steps, Throw};

use crate::base::words::shortened;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::check_length;
use crate::dice::syntax::lower::among_names;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::Node;

const MAX_STEPS: usize = 500;

/// Where `bold` and `rethrows` find the die in hand, and how many of its pool are already struck.
pub const FACE: Slot = 0;
pub const STRUCK: Slot = 1;

#[derive(Clone)]
enum Meaning {
    Number(Formula),
    /// The step that throws it.
    Pool(usize),
}

/// The names that stand, each with whether it is a pool's, and beside them what they mean.
#[derive(Clone, Default)]
pub struct Scope {
    names: Vec<(String, bool)>,
    meanings: Vec<Meaning>,
}

#[derive(Default)]
pub struct Compiler {
    pub scope: Scope,
    pub steps: Steps,
}

fn described(error: DiceError, text: &str) -> String {
    let error = error.within(text);
    let place =
        error.place().map(|[_, mistake, _]| shortened(mistake, 30)).filter(|it| !it.is_empty());
    format!("{}{}", place.map(|it| format!("At “{it}”. ")).unwrap_or_default(), error.message())
}

impl Compiler {
    /// One that has a name for each number that was typed.
    pub fn knowing(numbers: &Numbers) -> Self {
        let mut compiler = Self::default();
        compiler.steps.slots = STRUCK + 1;
        for (name, &number) in &numbers.values {
            compiler.give(name, Formula::Number(number));
        }
        compiler
    }

    /// Throws these dice, a step for each term, and makes them part of the bonus.
    pub fn throw_bonus(&mut self, terms: &[BonusDice]) -> Option<()> {
        let mut bonus = self.named(BONUS)?;
        for dice in terms {
            let tree = self.tree(&format!("{}d{}", dice.count, dice.sides)).ok()?;
            let place = self.steps.throw(Throw::new(BONUS, tree, Vec::new()));
            let sum = self.steps.asked(place, Question::Total)?;
            let operator = if dice.is_subtracted { Operator::Subtract } else { Operator::Add };
            bonus = Formula::operate(bonus, operator, Formula::Slot(sum));
        }
        let bonus = self.steps.stored(bonus);
        self.give(BONUS, Formula::Slot(bonus));
        Some(())
    }

    /// All of a file's rules before any follow-up. Returns those that throw no dice.
    pub fn opening_rules<'f>(&mut self, file: &'f File) -> Checked<Vec<&'f (Text, Text)>> {
        self.symbol_dice(file)?;
        let mut worked_out = self.first_rules(&file.rules)?;
        if let Some(repeat) = &file.repeat {
            let times = self.constant(&repeat.times)?;
            require(times <= 20, &repeat.times, "Rules may be repeated 20 times.")?;
            self.later_rules(&repeat.rules, times, &mut worked_out)?;
        }
        Ok(worked_out)
    }

    pub fn give(&mut self, name: &str, value: Formula) {
        self.mean(name, Meaning::Number(value));
    }

    fn mean(&mut self, name: &str, meaning: Meaning) {
        let Scope { names, meanings } = &mut self.scope;
        if let Some(old) = names.iter().position(|it| it.0 == name) {
            names.swap_remove(old);
            meanings.swap_remove(old);
        }
        names.push((name.to_owned(), matches!(meaning, Meaning::Pool(_))));
        meanings.push(meaning);
    }

    fn meaning(&self, name: &str) -> Option<&Meaning> {
        Some(&self.scope.meanings[self.scope.names.iter().position(|it| it.0 == name)?])
    }

    pub fn named(&mut self, name: &str) -> Option<Formula> {
        self.pure(&Node::Name { word: name.into(), is_pool: false })
    }

    fn tree(&mut self, text: &str) -> Result<Node, String> {
        check_length(text)
            .and_then(|()| among_names(text, &mut self.scope.names))
            .map_err(|it| described(it, text))
    }

    fn formula_of(&mut self, text: &str) -> Result<Formula, String> {
        let tree = self.tree(text)?;
        self.pure(&tree).ok_or_else(|| {
            "Only arithmetic and tests on names can go here. Give the rest a rule of its own."
                .into()
        })
    }

    pub fn formula(&mut self, text: &Text) -> Checked<Formula> {
        self.formula_of(text.get_ref()).map_err(|cause| GameError::at(text, cause))
    }

    pub fn template(&mut self, text: &Text) -> Checked<Template> {
        Template::parse(text.get_ref(), &mut |it| self.formula_of(it))
            .map_err(|cause| GameError::at(text, cause))
    }

    /// A template that is filled in before any die is thrown.
    pub fn filled(&mut self, text: &Text) -> Checked<String> {
        self.template(text)?.filled(&[]).ok_or_else(|| unknown(text))
    }

    pub fn constant(&mut self, text: &Text) -> Checked<i64> {
        self.formula(text)?.value(&[]).ok_or_else(|| unknown(text))
    }

    fn symbol_dice(&mut self, file: &File) -> Checked<()> {
        let mut tallies: Vec<_> = file.symbols.values().flat_map(|adds| adds.keys()).collect();
        tallies.sort();
        tallies.dedup();
        let slots: Vec<_> = tallies.iter().map(|_| self.steps.slot()).collect();
        for (name, dice) in &file.dice.0 {
            let face = |face: &String| {
                let mut sums = vec![0; slots.len()];
                for symbol in face.split_whitespace() {
                    let adds = file.symbols.get(symbol).ok_or_else(|| {
                        GameError::at(&dice.faces, format!("“{symbol}” is not in [symbols]."))
                    })?;
                    sums.iter_mut()
                        .zip(&tallies)
                        .for_each(|(sum, &it)| *sum += i64::from(*adds.get(it).unwrap_or(&0)));
                }
                Ok((if face.trim().is_empty() { "–".into() } else { face.replace(' ', "") }, sums))
            };
            require(
                (2..=100).contains(&dice.faces.get_ref().len()) && slots.len() <= 20,
                &dice.faces,
                "A die has 2 to 100 faces, which add to at most 20 names.",
            )?;
            let faces = dice.faces.get_ref().iter().map(face).collect::<Checked<Vec<_>>>()?;
            for _ in 0..self.constant(&dice.count)? {
                self.check_size(name)?;
                self.steps.list.push(Step::Symbols {
                    name: name.get_ref().clone(),
                    slots: slots.clone(),
                    faces: faces.clone(),
                });
            }
        }
        for (name, slot) in tallies.into_iter().zip(slots) {
            self.check_new(name)?;
            self.give(name.get_ref(), Formula::Slot(slot));
        }
        Ok(())
    }

    fn check_size(&self, place: &Text) -> Checked<()> {
        require(
            self.steps.list.len() < MAX_STEPS,
            place,
            format!("A roll may take {MAX_STEPS} steps, and this takes more."),
        )
    }

    fn check_new(&self, name: &Text) -> Checked<()> {
        check_name(name.get_ref(), name)?;
        require(self.meaning(name.get_ref()).is_none(), name, "This name has been given already.")
    }

    /// Returns those of the rules that throw no dice.
    fn first_rules<'f>(&mut self, rules: &'f Ordered) -> Checked<Vec<&'f (Text, Text)>> {
        let mut worked_out = Vec::new();
        for rule in &rules.0 {
            self.check_new(&rule.0)?;
            worked_out.extend(self.rule(rule)?.then_some(rule));
        }
        Ok(worked_out)
    }

    /// Rules that give names new values, after which the other `worked_out` ones are worked out again.
    pub fn later_rules(
        &mut self,
        rules: &Ordered,
        times: i64,
        worked_out: &mut Vec<&(Text, Text)>,
    ) -> Checked<()> {
        worked_out.retain(|rule| rules.0.iter().all(|later| later.0 != rule.0));
        for rule in (0..times).flat_map(|_| &rules.0).chain(worked_out.iter().copied()) {
            check_name(rule.0.get_ref(), &rule.0)?;
            self.rule(rule)?;
        }
        Ok(())
    }

    /// Tells whether it has no dice.
    pub fn rule(&mut self, (name, text): &(Text, Text)) -> Checked<bool> {
        self.check_size(name)?;
        let filled = self.filled(text)?;
        let mut tree = self.tree(&filled).map_err(|cause| GameError::at(text, cause))?;
        if let Some(formula) = self.pure(&tree) {
            let formula = if let Formula::Number(_) = formula {
                formula
            } else {
                Formula::Slot(self.steps.stored(formula))
            };
            self.give(name.get_ref(), formula);
            return Ok(true);
        }
        let mut inputs = Vec::new();
        let mut takes_a_pool = false;
        tree.visit_mut(&mut |node| {
            let formula = self.pure(node);
            let is_thrown = |node: &Node| matches!(node.bare(), Node::Name { word, .. } if matches!(self.meaning(word), Some(Meaning::Pool(_))));
            match (formula, &*node) {
                (Some(Formula::Number(number)), _) => *node = Node::Number(number),
                (Some(formula), _) => {
                    *node = Throw::input(inputs.len(), false);
                    inputs.push(formula);
                }
                (None, Node::Mixed(parts, _)) => takes_a_pool |= parts.iter().any(is_thrown),
                (None, Node::Tally(pool, ..)) => takes_a_pool |= is_thrown(pool),
                (None, Node::Named(bindings, _)) => takes_a_pool |= bindings.iter().any(|it| is_thrown(&it.value)),
                (None, _) => {}
            }
            true
        });
        require(
            !takes_a_pool,
            text,
            "Dice from another rule cannot join a pool, and are counted only against what was typed.",
        )?;
        let throw = Throw::new(name.get_ref(), tree, inputs);
        if throw.inputs.is_empty() {
            throw.dice(&[]).map_err(|error| GameError::at(text, described(error, &filled)))?;
        }
        let place = self.steps.throw(throw);
        self.mean(name.get_ref(), Meaning::Pool(place));
        Ok(false)
    }

    fn pure(&mut self, node: &Node) -> Option<Formula> {
        Formula::of(node, &mut |word, question| match *self.meaning(word)? {
            Meaning::Number(ref formula) => (question == Question::Total).then(|| formula.clone()),
            Meaning::Pool(place) => self.steps.asked(place, question).map(Formula::Slot),
        })
    }
}

fn unknown(text: &Text) -> GameError {
    GameError::at(text, "This must be known from what was typed, before any die is thrown.")
}
