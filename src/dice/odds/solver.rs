//! The exact odds of a tree. Once the names in them are fixed, the parts of a node are independent.
//!
//! Every method gives `None` when the work runs out, or when it needs to know more of a name;
//! `names.rs` then splits the roll into cases by that, and tries each.

use std::rc::Rc;

use hashbrown::HashMap;

use super::arithmetic::{fold, operate};
use super::bags::{Bags, Kinds};
use super::effort::Work;
use super::mass::{Mass, Mixture};
use super::one_die::Dice;
use super::pool;
use super::rounds::rounds;
use super::table::Answers;
use super::tallies::answers;
use crate::dice::eval::fraction::{self, Fractions};
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::die::End;
use crate::dice::syntax::operator::{Function, Operator};
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::{Binding, Count, Node, Pool};

pub struct Solver<'t, 'w> {
    pub work: Work<'w>,
    /// What this case takes each name to be.
    pub names: Vec<Known<'t>>,
    /// What it takes the rolled thresholds of counts to be.
    pub thresholds: Vec<(&'t Node, i64)>,
    /// Whether a node that is reached now is rolled at most once under the innermost names.
    pub is_rolled_once: bool,
    pub need: Option<Need<'t>>,
    /// How many splits led to this case.
    pub splits: usize,
    /// The place of the outermost name that the node in hand has used.
    pub outermost_used: usize,
    /// The odds of nodes that use no name from outside, and so are the same in every case.
    remembered: HashMap<*const Node, Mass>,
    pub tables: HashMap<(*const Node, Vec<Question>), Rc<Answers>>,
    /// About how many numbers those hold.
    pub in_tables: usize,
    /// The small pools among them that have names, each of which is asked many questions.
    pub pools: HashMap<*const Node, Rc<(Kinds, Bags)>>,
    /// The d20 of an attack, taken to show this.
    pub natural: Option<(&'t Pool, i64)>,
}

pub struct Known<'t> {
    pub binding: &'t Binding,
    /// If so, its value stands where it is used, and no case is made of it.
    pub is_used_once: bool,
    pub questions: Vec<Question>,
    pub answers: Vec<i64>,
}

pub enum Need<'t> {
    /// About the name at this place.
    Answer(usize, Question),
    Threshold(&'t Node, Mass),
}

impl<'t, 'w> Solver<'t, 'w> {
    pub fn new(work: Work<'w>) -> Self {
        Self {
            work,
            names: Default::default(),
            thresholds: Default::default(),
            is_rolled_once: true,
            need: Default::default(),
            splits: 0,
            outermost_used: usize::MAX,
            remembered: Default::default(),
            tables: Default::default(),
            in_tables: 0,
            pools: Default::default(),
            natural: None,
        }
    }

    pub fn node(&mut self, node: &'t Node) -> Option<Mass> {
        const MAX_REMEMBERED: usize = 10_000;

        if let Node::Number(number) = node {
            return Some(Mass::certain(*number));
        }
        if self.names.is_empty() && self.natural.is_none() {
            return self.solve(node);
        }
        self.work.spend(1, 100)?;
        if let Some(value) = self.settled(node) {
            return Some(Mass::certain(value));
        }
        if self.natural.is_some() || matches!(node, Node::Name { .. }) {
            return self.solve(node);
        }
        if let Some(mass) = self.remembered.get(&std::ptr::from_ref(node)) {
            return self.work.spend(mass.len(), 2).map(|()| mass.clone());
        }
        let (mass, is_closed) = self.watching(|solver| solver.solve(node))?;
        if is_closed && mass.len() <= MAX_REMEMBERED {
            self.remembered.insert(node, mass.clone());
        }
        Some(mass)
    }

    fn solve(&mut self, node: &'t Node) -> Option<Mass> {
        match node {
            Node::Number(number) => Some(Mass::certain(*number)),
            Node::Pool(pool) => self.pool(pool),
            Node::Brackets(inner) | Node::Labelled(inner, _) => self.node(inner),
            Node::Negate(inner) => self.node(inner)?.map(&mut self.work, i64::checked_neg),
            Node::Chain(first, steps) => {
                if let (Node::Ask(pool, Question::Rank(end, rank)), [step]) = (&**first, &steps[..])
                    && let Operator::Compare(sign) = step.operator
                {
                    let right = self.node(&step.operand)?;
                    return match right.only_value() {
                        Some(number) => {
                            self.ask(pool, Question::RankMeets(*end, *rank, sign.to(number)))
                        }
                        None => operate(self.node(first)?, step.operator, right, &mut self.work),
                    };
                }
                steps.iter().try_fold(self.node(first)?, |left, step| {
                    match (step.operator, left.only_value()) {
                        (Operator::And, Some(0)) | (Operator::Or, Some(1)) => Some(left),
                        (operator, _) => {
                            operate(left, operator, self.node(&step.operand)?, &mut self.work)
                        }
                    }
                })
            }
            Node::Call(Function::Round(rounding), inner, _) if inner.is_fraction() => {
                let rounded =
                    |(value, chance)| Some((fraction::rounded(value, *rounding)?, chance));
                Some(Mass::gather(
                    self.unrounded(inner)
                        .ok()?
                        .into_iter()
                        .map(rounded)
                        .collect::<Option<Vec<_>>>()?,
                ))
            }
            Node::Call(function, first, others) => {
                let first = self.node(first)?.map(&mut self.work, |value| function.start(value))?;
                others
                    .iter()
                    .try_fold(first, |all, it| fold(*function, all, self.node(it)?, &mut self.work))
            }
            Node::Named(bindings, body) if let Node::Loop(looped) = &**body => {
                self.looped(bindings, looped)
            }
            Node::Loop(looped) => self.looped(&[], looped),
            Node::Named(bindings, body) => self.named(bindings, body),
            Node::Name { .. } => self.ask(node, Question::Total),
            Node::Choice(arms, otherwise) => self.choice(arms, otherwise),
            Node::Repeat { times, each, .. } => {
                let times = self.count(times)?;
                pool::sum_of(self.afresh(each)?, &times, &mut self.work)
            }
            Node::Mixed(parts, selections) if selections.is_empty() => {
                parts.iter().try_fold(Mass::certain(0), |sum, part| {
                    operate(sum, Operator::Add, self.node(part)?, &mut self.work)
                })
            }
            Node::Mixed(parts, selections)
                if let [name @ Node::Name { .. }] = &parts[..]
                    && let Some(question) = Question::after(selections) =>
            {
                self.ask(name, question)
            }
            Node::Mixed(..) => {
                let mut kinds = Kinds::default();
                let bags = self.bags(node, &mut kinds)?;
                kinds.total(bags, &mut self.work)
            }
            Node::Ask(pool, question) => self.ask(pool, *question),
            Node::Tally(pool, comparison, threshold) => self.tally(pool, *comparison, threshold),
            Node::Attack(attack) => self.attack(attack),
            Node::Rounds { goal, each, .. } => {
                rounds(self.node(goal)?, self.afresh(each)?, &mut self.work)
            }
        }
    }

    fn count(&mut self, count: &'t Node) -> Option<Mass> {
        self.node(count)?.map(&mut self.work, |count| Some(count.max(0)))
    }

    fn afresh(&mut self, each: &'t Node) -> Option<Mass> {
        let outer = std::mem::replace(&mut self.is_rolled_once, false);
        let mass = self.node(each);
        self.is_rolled_once = outer;
        mass
    }

    /// How many dice a pool has, and what they are with each number of sides.
    fn each_size(
        &mut self,
        pool: &'t Pool,
        mut visit: impl FnMut(&Pool, &Mass, f64, &mut Work) -> Option<()>,
    ) -> Option<()> {
        let counts = match &pool.count {
            Count::Fixed(count) => Mass::certain(*count),
            Count::Rolled(count) => self.count(count)?,
        };
        let Some(sides) = &pool.sides else { return visit(pool, &counts, 1.0, &mut self.work) };
        let sides = self.node(sides)?;
        sides.entries().iter().try_for_each(|&(sides, chance)| {
            visit(&pool.with_sides(sides), &counts, chance, &mut self.work)
        })
    }

    pub fn pool(&mut self, pool: &'t Pool) -> Option<Mass> {
        if let Some((_, natural)) = self.natural.filter(|it| std::ptr::eq(it.0, pool)) {
            return Some(Mass::certain(natural));
        }
        if let (Count::Fixed(count), None) = (&pool.count, &pool.sides) {
            return pool::total(pool, &Mass::certain(*count), &mut self.work);
        }
        let mut all = Mixture::default();
        self.each_size(pool, |pool, counts, chance, work| {
            all.add(pool::total(pool, counts, work)?, chance, work)
        })?;
        all.finish()
    }

    pub fn bags(&mut self, node: &'t Node, kinds: &mut Kinds) -> Option<Bags> {
        let one = Mass::certain(1);
        let node = self.in_place(node);
        match node.bare() {
            Node::Pool(pool) if node.is_pool() => {
                let mut all = Bags::default();
                self.each_size(pool, |pool, counts, chance, work| {
                    let bags = pool::bags(
                        &Dice::of(pool, work)?,
                        counts,
                        pool.modifiers.len(),
                        kinds,
                        work,
                    )?;
                    all.mix_in(bags, chance, work)
                })?;
                Some(all)
            }
            Node::Repeat { times, each, .. } => {
                let times = self.count(times)?;
                kinds.alike(self.afresh(each)?, &times, &mut self.work)
            }
            Node::Mixed(parts, selections) => {
                let all = parts.iter().try_fold(Bags::empty_handed(), |all, part| {
                    all.beside(&self.bags(part, kinds)?, &mut self.work)
                })?;
                selections.iter().try_fold(all, |all, &it| kinds.selected(all, it, &mut self.work))
            }
            // Inside another pool, every die of a name matters.
            Node::Name { is_pool: true, .. } => {
                let size = self.ask(node, Question::Size)?.only_value()?;
                (1..=size as usize).try_fold(Bags::empty_handed(), |all, rank| {
                    let die = self.ask(node, Question::Rank(End::Highest, rank))?;
                    all.beside(&kinds.alike(die, &one, &mut self.work)?, &mut self.work)
                })
            }
            _ => kinds.alike(self.node(node)?, &one, &mut self.work),
        }
    }

    fn ask(&mut self, pool: &'t Node, question: Question) -> Option<Mass> {
        let pool = self.in_place(pool);
        match pool.bare() {
            Node::Name { word, .. } => self.known(word, question).map(Mass::certain),
            _ if question == Question::Total => self.node(pool),
            _ => Some(self.table(pool, &[question])?.last_given(&[])),
        }
    }

    pub fn table(&mut self, pool: &'t Node, questions: &[Question]) -> Option<Answers> {
        let mut kinds = Kinds::default();
        let bags = self.bags(pool, &mut kinds)?;
        answers(&kinds, &bags, questions, &mut self.work)
    }

    fn tally(
        &mut self,
        pool: &'t Node,
        comparison: Comparison,
        threshold: &'t Node,
    ) -> Option<Mass> {
        let pool = self.in_place(pool);
        let thresholds = self.node(threshold)?;
        let fixed = self.thresholds.iter().find(|it| std::ptr::eq(it.0, threshold)).map(|it| it.1);
        if let Some(number) = fixed.or(thresholds.only_value()) {
            return self.ask(pool, Question::Count(comparison.to(number)));
        }
        // To know a name's count at every threshold would be to list its hands.
        if self.is_rolled_once && matches!(pool.bare(), Node::Name { .. }) {
            self.need = Some(Need::Threshold(threshold, thresholds));
            return None;
        }
        let mut all = Mixture::default();
        let mut kinds = Kinds::default();
        let is_name = matches!(pool.bare(), Node::Name { .. });
        let bags = if is_name { None } else { Some(self.bags(pool, &mut kinds)?) };
        for &(number, chance) in thresholds.entries() {
            let question = Question::Count(comparison.to(number));
            let counts = match &bags {
                Some(bags) => answers(&kinds, bags, &[question], &mut self.work)?.last_given(&[]),
                None => self.ask(pool, question)?,
            };
            all.add(counts, chance, &mut self.work)?;
        }
        all.finish()
    }

    fn choice(&mut self, arms: &'t [(Node, Node)], otherwise: &'t Node) -> Option<Mass> {
        let mut all = Mixture::default();
        let mut reached = 1.0;
        for (test, value) in arms {
            let test = self.node(test)?;
            let holds = test.weight_where(|it| it != 0);
            let fails = test.weight_where(|it| it == 0);
            if holds > 0.0 {
                all.add(self.node(value)?, reached * holds, &mut self.work)?;
            }
            reached *= fails;
            if reached == 0.0 {
                return all.finish();
            }
        }
        all.add(self.node(otherwise)?, reached, &mut self.work)?;
        all.finish()
    }
}
