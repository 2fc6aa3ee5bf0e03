//! Totals stay whole: this decides where each fraction is rounded.

use super::state::Lowered;
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::dialect::Choices;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::operator::{Function, Operator, Rounding};
use crate::dice::syntax::tree::{Count, Node};

/// Rounds every fraction that no function does, as late as can be.
pub fn round_fractions(tree: &mut Node, choices: &Choices) -> Lowered<()> {
    settle(tree, Some(choices.fractions.0), choices)
}

/// With no `rounding`, what the node is in can take a fraction.
fn settle(node: &mut Node, rounding: Option<Rounding>, choices: &Choices) -> Lowered<()> {
    if let Some(rounding) = rounding.filter(|_| node.is_fraction()) {
        round_last_division(node, rounding);
        if node.is_fraction() {
            let inner = std::mem::replace(node, Node::Number(0));
            *node = Node::Call(Function::Round(rounding), Box::new(inner), Vec::new());
        }
    }
    let mut inner = Some(choices.fractions.0).filter(|_| !node.is_arithmetic());
    match node {
        Node::Chain(first, steps) if let [step] = &steps[..] => {
            // Rounding down the left of `>=` or `<` leaves the answer as it is.
            let bears_it =
                matches!(step.operator, Operator::Compare(Comparison::AtLeast | Comparison::Less));
            let needs_wholes =
                step.operator.needs_wholes() || matches!(step.operator, Operator::Compare(_));
            if needs_wholes && (step.operand.is_fraction() || first.is_fraction() && !bears_it) {
                let message =
                    "This needs whole numbers. Put floor, ceil or round around the fraction.";
                return Err(DiceError::new(message)
                    .at(step.span.clone())
                    .example("floor(d20/2) > 5"));
            }
            inner = inner.map(|_| Rounding::Down);
        }
        Node::Pool(pool) if matches!(pool.count, Count::Rolled(_)) || pool.sides.is_some() => {
            inner = Some(choices.fractions.1)
        }
        _ => {}
    }
    let mut result = Ok(());
    node.each_child_mut(&mut |child| {
        if result.is_ok() {
            result = settle(child, inner, choices);
        }
    });
    result
}

/// Leaves the divisions in a function's argument for the function to round.
pub fn put_off_rounding(argument: &mut Node, rounding: Rounding) -> Lowered<()> {
    let is_plain =
        |operator| matches!(operator, Operator::Divide(Rounding::Down | Rounding::TowardZero));
    let mut out_of_reach = None;
    argument.visit_mut(&mut |node| {
        if matches!(node, Node::Choice(..) | Node::Named(..) | Node::Loop(_)) {
            node.visit(&mut |inner| {
                if let Node::Chain(_, steps) = inner {
                    let division = steps.iter().find(|step| is_plain(step.operator));
                    out_of_reach = out_of_reach.take().or(division.map(|step| step.span.clone()));
                }
                !matches!(inner, Node::Call(Function::Round(_), ..))
            });
        } else if let Node::Chain(_, steps) = node {
            for step in steps.iter_mut().filter(|step| is_plain(step.operator)) {
                step.operator = LATER;
            }
        }
        node.passes_fractions()
    });
    if let Some(span) = out_of_reach {
        let message =
            "Rounding does not reach into an if or past a name. Put it around this division.";
        return Err(DiceError::new(message).at(span).example("f=8d6, if(d20 vs 13, ceil(f/2), f)"));
    }
    round_last_division(argument, rounding);
    Ok(())
}

const LATER: Operator = Operator::Divide(Rounding::Later);

/// Where the only division comes last, it can do the rounding and no fraction is needed.
fn round_last_division(node: &mut Node, rounding: Rounding) {
    if let Node::Chain(first, steps) = node
        && let Some((last, others)) = steps.split_last_mut()
        && last.operator == LATER
        && !first.is_fraction()
        && !last.operand.is_fraction()
        && others.iter().all(|step| step.operator != LATER && !step.operand.is_fraction())
    {
        last.operator = Operator::Divide(rounding);
    }
}
