//! Slips in a loop. Words that became a comment would leave another loop than the one meant.

use std::ops::Range;

use super::offers::{inside_group, or_comment};
use super::prose::{Scope, runs};
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::loops::EXAMPLE;
use crate::dice::syntax::surface::parser::Setting;
use crate::dice::syntax::surface::part::{Kind, Part};
use crate::dice::syntax::surface::printer::{print, replacing};

type Settled = Result<(), DiceError>;

/// What people write in a loop, with the notation for it.
const MEANT: [(&str, &str); 6] = [
    (", until", " until"),
    ("then", ","),
    ("is not", " !="),
    ("is", " ="),
    ("||", " or"),
    ("&&", " and"),
];

pub fn check(parts: &[Part], words: &[Range<usize>], setting: Setting<'_>) -> Settled {
    detached_bracket(parts)?;
    for (index, part) in parts.iter().enumerate() {
        let Some(steps) = part.group().filter(|_| part.is_loop()) else { continue };
        if let Some(run) = runs(&steps.parts, Scope::Brackets).first() {
            let error = DiceError::new(stray(&steps.parts, run)).example(EXAMPLE);
            return Err(inside_group(error, parts, index));
        }
        let is_in_test = |run: &&Range<usize>| {
            run.start > index && parts[index..run.start].iter().all(|it| it.kind != Kind::Comma)
        };
        if let Some(run) = words.iter().find(is_in_test) {
            return Err(words_in_test(parts, run));
        }
        unclear_start(parts, index, &steps.parts, setting)?;
    }
    Ok(())
}

fn stray(parts: &[Part], run: &Range<usize>) -> String {
    format!("A loop cannot read the words \"{}\".", print(&parts[run.clone()]))
}

/// `repeat (x=d6) until x=6`
fn detached_bracket(parts: &[Part]) -> Settled {
    let is_detached = |pair: &[Part]| {
        pair[0].kind == Kind::Word
            && pair[0].text.eq_ignore_ascii_case("repeat")
            && pair[1].group().is_some_and(|group| print(&group.parts).contains('='))
    };
    let Some(index) = parts.windows(2).position(is_detached) else { return Ok(()) };
    let mut joined = parts.to_vec();
    joined[index + 1].is_spaced = false;
    Err(DiceError::new("A loop's bracket must touch the word repeat.").fix(print(&joined)))
}

/// `until x is 6`
fn words_in_test(parts: &[Part], run: &Range<usize>) -> DiceError {
    let error = DiceError::new(stray(parts, run));
    let mended = (run.start + 1..=run.end.min(run.start + 2)).rev().find_map(|end| {
        let typed = print(&parts[run.start..end]).to_lowercase();
        let (_, meant) = MEANT.iter().find(|(slip, _)| *slip == typed)?;
        Some(replacing(parts, run.start..end, meant))
    });
    match mended {
        Some(mended) => error.fix(mended),
        None => or_comment(error, parts, run.clone()),
    }
}

/// `repeat(hp-=d6)`, typed by someone who has an `hp`.
fn unclear_start(parts: &[Part], index: usize, steps: &[Part], setting: Setting<'_>) -> Settled {
    let gives = |parts: &[Part], name: &str| {
        parts.iter().any(|part| matches!(&part.kind, Kind::Binding(word, _) if word == name))
    };
    let is_given = |name: &str| {
        setting.bound.contains(&name)
            || gives(&parts[..index], name)
            || parts[..index].iter().filter_map(Part::group).any(|it| gives(&it.parts, name))
    };
    for (step, part) in steps.iter().enumerate() {
        let Kind::Binding(name, Some(_)) = &part.kind else { continue };
        if !setting.names.is_number(name) || is_given(name) || gives(&steps[..step], name) {
            continue;
        }
        let starting = |value: &str| {
            format!("{} {name}={value}, {}", print(&parts[..index]), print(&parts[index..]))
        };
        return Err(DiceError::new(format!("Does {name} start at your {name}, or at 0?"))
            .answer(format!("Your {name}"), starting(name))
            .answer("0", starting("0")));
    }
    Ok(())
}
