//! The syntax tree, from which a roll is made, explained and has its odds worked out.

use super::condition::Comparison;
use super::die::Die;
use super::error::Span;
use super::modifier::{Look, Modifier, Scoring, Selection};
use super::operator::{Function, Operator, Rounding};
use super::question::Question;
use super::trigger::Trigger;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Number(i64),
    Pool(Box<Pool>),
    Negate(Box<Node>),
    /// Operators of one precedence, from left to right. A list, so that a long sum is not deep.
    Chain(Box<Node>, Vec<Step>),
    /// There is always a first argument.
    Call(Function, Box<Node>, Vec<Node>),
    Brackets(Box<Node>),
    Labelled(Box<Node>, String),
    /// `a=d20, a+a`. No name is given again while it lasts.
    Named(Vec<Binding>, Box<Node>),
    Name {
        word: String,
        is_pool: bool,
    },
    /// `if`: each test with its value, and the value if none holds.
    Choice(Vec<(Node, Node)>, Box<Node>),
    /// `3#d6+1`.
    Repeat {
        times: Box<Node>,
        each: Box<Node>,
        span: Span,
    },
    /// `(2d6,d8)kh2`.
    Mixed(Vec<Node>, Vec<Selection>),
    /// `high`, `low`, `same` and `run`.
    Ask(Box<Node>, Question),
    /// `count(p>=5)`.
    Tally(Box<Node>, Comparison, Box<Node>),
    Attack(Box<Attack>),
    Rounds {
        goal: Box<Node>,
        each: Box<Node>,
        span: Span,
    },
    Loop(Box<Loop>),
}

/// `repeat(…) until …`, with all that follows it in its brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    /// The numbers that last from round to round, each with its first value.
    pub carried: Vec<Binding>,
    /// The steps between one `then` and the next. The test is made after each turn.
    pub turns: Vec<Vec<Assignment>>,
    pub test: Node,
    pub rest: Node,
}

/// A step of a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub word: String,
    /// The operator of `+=` or `-=`.
    pub change: Option<Operator>,
    pub value: Node,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub word: String,
    pub value: Node,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub operator: Operator,
    pub operand: Node,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    pub count: Count,
    pub die: Die,
    /// What gives the number of sides, if the die is [`Die::UNKNOWN`].
    pub sides: Option<Node>,
    /// Applied in this order.
    pub modifiers: Vec<Modifier>,
    /// Applied last, wherever it was written.
    pub scoring: Scoring,
    pub look: Look,
    /// Whether an extra die gets the rerolls and clamps that were written before its explosion.
    pub extras_inherit: bool,
    /// Whether a modifier that no face triggers is let pass.
    pub may_be_idle: bool,
    pub span: Span,
    /// The `>` of `5d10>7`, which someone may have taken for a test.
    pub counting_sign: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(i64),
    Rolled(Node),
}

impl Pool {
    pub fn plain(count: Count, die: Die) -> Self {
        Self {
            count,
            die,
            sides: None,
            modifiers: Default::default(),
            scoring: Default::default(),
            look: Default::default(),
            extras_inherit: true,
            may_be_idle: false,
            span: 0..0,
            counting_sign: Default::default(),
        }
    }

    /// How many dice are left to count, if that is the same on every roll.
    pub fn dice_kept(&self) -> Option<usize> {
        let Count::Fixed(count) = self.count else { return None };
        self.modifiers.iter().try_fold(count.try_into().ok()?, |count, modifier| match modifier {
            Modifier::Select(it) => it.by_value().is_none().then(|| it.ranks(count).len()),
            _ => (!modifier.adds_dice()).then_some(count),
        })
    }

    /// Adds to or multiplies the number of dice.
    pub fn change_count(&mut self, operator: Operator, number: i64) {
        self.count = match std::mem::replace(&mut self.count, Count::Fixed(0)) {
            Count::Fixed(count) => Count::Fixed(operator.apply(count, number).unwrap_or(i64::MAX)),
            Count::Rolled(count) => {
                let changed = count.then(operator, Node::Number(number), self.span.clone());
                Count::Rolled(Node::Brackets(Box::new(changed)))
            }
        };
    }

    /// Whether its total is just the sum of the dice that it keeps.
    pub fn is_sum(&self) -> bool {
        self.scoring.is_plain_sum() && self.implosion().is_none()
    }

    /// Where it implodes among its modifiers, and on what.
    pub fn implosion(&self) -> Option<(usize, Trigger)> {
        self.modifiers.iter().enumerate().find_map(|(position, modifier)| match modifier {
            Modifier::Implode(trigger) => Some((position, *trigger)),
            _ => None,
        })
    }

    /// The places of the modifiers that an extra die gets from the explosion at `position`.
    pub fn inherited(&self, position: usize) -> impl Iterator<Item = usize> {
        (0..position).filter(|&at| self.extras_inherit && self.modifiers[at].is_inherited())
    }

    pub fn is_one_d20(&self) -> bool {
        self.die == Die::Sides(20) && self.dice_kept() == Some(1) && self.is_sum()
    }

    /// The dice and their rules, once their sides have been rolled. The count is left out.
    pub fn with_sides(&self, sides: i64) -> Self {
        let known = |number| if number == Die::UNKNOWN.highest() { sides } else { number };
        let mut pool = Self {
            modifiers: self.modifiers.clone(),
            look: self.look.clone(),
            scoring: self.scoring,
            extras_inherit: self.extras_inherit,
            may_be_idle: self.may_be_idle,
            ..Self::plain(Count::Fixed(0), Die::Sides(sides))
        };
        let explosions = pool.modifiers.iter_mut().filter_map(|modifier| match modifier {
            Modifier::Explode(trigger, _) => Some(trigger),
            _ => None,
        });
        let conditions = explosions.chain(&mut pool.scoring.success).filter_map(|it| match it {
            Trigger::When(condition) => Some(condition),
            Trigger::Among(_) => None,
        });
        conditions.chain(&mut pool.scoring.double).for_each(|it| it.number = known(it.number));
        pool
    }
}

impl From<Pool> for Node {
    fn from(pool: Pool) -> Self {
        Self::Pool(Box::new(pool))
    }
}

/// A fifth-edition attack. There is no other inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attack {
    pub to_hit: Node,
    pub target: Option<Node>,
    pub damage: Node,
    /// The damage with twice its dice.
    pub doubled: Node,
    /// The lowest d20 that is a critical hit. It has no dice of its own.
    pub critical_from: Node,
}

impl Attack {
    /// The first d20 that is thrown whatever happens.
    pub fn d20(&self) -> Option<&Pool> {
        let mut first = None;
        self.to_hit.visit(&mut |node| {
            if let Node::Pool(pool) = node {
                first = first.or((pool.die == Die::Sides(20)).then_some(&**pool));
            }
            node.is_arithmetic()
        });
        first.filter(|pool| pool.is_one_d20())
    }
}

/// One list of what is inside each node, for both kinds of reference.
macro_rules! each_child {
    ($node:expr, $visit:ident, $($reference:tt)+) => {
        match $node {
            Node::Number(_) | Node::Name { .. } => {}
            Node::Pool(pool) => {
                if let Count::Rolled(count) = $($reference)+ pool.count {
                    $visit(count);
                }
                ($($reference)+ pool.sides).into_iter().for_each($visit);
            }
            Node::Negate(inner)
            | Node::Brackets(inner)
            | Node::Labelled(inner, _)
            | Node::Ask(inner, _) => $visit(inner),
            Node::Chain(first, steps) => {
                $visit(first);
                steps.into_iter().for_each(|Step { operand, .. }| $visit(operand));
            }
            Node::Call(_, first, others) => {
                $visit(first);
                others.into_iter().for_each($visit);
            }
            Node::Named(bindings, body) => {
                bindings.into_iter().for_each(|Binding { value, .. }| $visit(value));
                $visit(body);
            }
            Node::Choice(arms, otherwise) => {
                arms.into_iter().flat_map(|(test, value)| [test, value]).for_each(&mut *$visit);
                $visit(otherwise);
            }
            Node::Repeat { times: first, each: second, .. }
            | Node::Rounds { goal: first, each: second, .. }
            | Node::Tally(first, _, second) => {
                $visit(first);
                $visit(second);
            }
            Node::Mixed(parts, _) => parts.into_iter().for_each($visit),
            Node::Attack(attack) => {
                let Attack { to_hit, target, damage, .. } = $($reference)+ **attack;
                [to_hit].into_iter().chain(target).chain([damage]).for_each($visit);
            }
            Node::Loop(looped) => {
                let Loop { carried, turns, test, rest } = $($reference)+ **looped;
                carried.into_iter().for_each(|Binding { value, .. }| $visit(value));
                turns.into_iter().flatten().for_each(|Assignment { value, .. }| $visit(value));
                $visit(test);
                $visit(rest);
            }
        }
    };
}

impl Node {
    /// Shows `visit` each node from left to right, and what is inside those that it says yes to.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self) -> bool) {
        if visit(self) {
            self.each_child(&mut |child| child.visit(visit));
        }
    }

    /// [`Self::visit`], to change them.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self) -> bool) {
        if visit(self) {
            self.each_child_mut(&mut |child| child.visit_mut(visit));
        }
    }

    pub fn each_child_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        each_child!(self, visit, &mut);
    }

    pub fn each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        each_child!(self, visit, &);
    }

    /// The first thing that `pick` makes of a node, from the left.
    pub fn find<'a, T>(&'a self, pick: impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.visit(&mut |node| {
            found = found.take().or_else(|| pick(node));
            found.is_none()
        });
        found
    }

    pub fn has(&self, test: impl Fn(&Self) -> bool) -> bool {
        self.find(|node| test(node).then_some(())).is_some()
    }

    pub fn has_dice(&self) -> bool {
        self.has(|node| matches!(node, Self::Pool(_)))
    }

    pub fn has_attack(&self) -> bool {
        self.has(|node| matches!(node, Self::Attack(_)))
    }

    pub fn has_loop(&self) -> bool {
        self.has(|node| matches!(node, Self::Loop(_)))
    }

    pub fn reads(&self, name: &str) -> bool {
        self.has(|node| match node {
            Self::Name { word, .. } => word == name,
            Self::Attack(attack) => attack.critical_from.reads(name),
            _ => false,
        })
    }

    /// What gives its total, once its names have been given and its loops have ended.
    pub fn last(&self) -> &Self {
        match self {
            Self::Named(_, body) => body.last(),
            Self::Loop(looped) => looped.rest.last(),
            _ => self,
        }
    }

    pub fn last_mut(&mut self) -> &mut Self {
        match self {
            Self::Named(_, body) => body.last_mut(),
            Self::Loop(looped) => looped.rest.last_mut(),
            _ => self,
        }
    }

    /// Whether its first dice are one d20, as in a roll to hit.
    pub fn starts_with_d20(&self) -> bool {
        let is_d20 =
            |node: &Self| if let Self::Pool(it) = node { Some(it.is_one_d20()) } else { None };
        self.find(is_d20) == Some(true)
    }

    /// The same total, as something that stands in a pool as one die.
    pub fn into_total(self) -> Self {
        if self.is_pool() { Self::Chain(Box::new(self), Vec::new()) } else { self }
    }

    /// This, and then one more operation.
    pub fn then(self, operator: Operator, operand: Self, span: Span) -> Self {
        Self::Chain(Box::new(self), vec![Step { operator, operand, span }])
    }

    /// Without its brackets and labels.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Brackets(inner) | Self::Labelled(inner, _) => inner.bare(),
            _ => self,
        }
    }

    /// Whether it only does sums with what is inside it, all of which is rolled once.
    pub fn is_arithmetic(&self) -> bool {
        match self {
            Self::Negate(_) | Self::Call(..) | Self::Brackets(_) | Self::Labelled(..) => true,
            Self::Chain(..) => !self.is_test(),
            _ => false,
        }
    }

    /// Whether it has dice that can be told apart. Anything else stands in a pool as one die.
    pub fn is_pool(&self) -> bool {
        match self.bare() {
            Self::Pool(pool) => pool.is_sum(),
            Self::Name { is_pool, .. } => *is_pool,
            node => matches!(node, Self::Repeat { .. } | Self::Mixed(..)),
        }
    }

    pub fn is_test(&self) -> bool {
        match self.bare() {
            Self::Chain(_, steps) => steps.iter().any(|step| step.operator.is_test()),
            Self::Named(_, body) => body.is_test(),
            Self::Loop(looped) => looped.rest.is_test(),
            _ => false,
        }
    }

    /// Whether its total is what attacks deal.
    pub fn is_damage(&self) -> bool {
        match self.bare() {
            Self::Attack(_) => true,
            Self::Named(_, inner) | Self::Repeat { each: inner, .. } => inner.is_damage(),
            Self::Loop(looped) => looped.rest.is_damage(),
            Self::Mixed(parts, _) => parts.iter().any(Self::is_damage),
            Self::Chain(first, steps) if !self.is_test() => {
                first.is_damage() || steps.iter().any(|step| step.operand.is_damage())
            }
            _ => false,
        }
    }

    /// Whether its value may be a fraction, which a function around it is yet to round.
    pub fn is_fraction(&self) -> bool {
        let mut found = false;
        self.visit(&mut |node| {
            let is_unrounded = |step: &Step| step.operator == Operator::Divide(Rounding::Later);
            found |= matches!(node, Self::Chain(_, steps) if steps.iter().any(is_unrounded));
            !found && node.passes_fractions()
        });
        found
    }

    pub fn passes_fractions(&self) -> bool {
        self.is_arithmetic() && !matches!(self, Self::Call(Function::Round(_), ..))
    }
}
