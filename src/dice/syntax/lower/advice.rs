//! What to say, and what to offer, once a roll has failed.

use crate::base::words::closest;
use crate::dice::syntax::error::{DiceError, Span};
use crate::dice::syntax::loops;
use crate::dice::syntax::operator::Function;
use crate::dice::syntax::surface::part::{
    Dice, Form, Group, Keyword, Kind, Part, Sides, end_of_pool,
};
use crate::dice::syntax::surface::printer::{continuing, print, replacing};

fn spliced(text: &str, span: Span, replacement: &str) -> String {
    format!("{}{replacement}{}", &text[..span.start], &text[span.end..])
}

/// From the first of the parts to the next space.
fn word_span(parts: &[Part]) -> Span {
    let last = parts[1..].iter().take_while(|part| !part.is_spaced).last().unwrap_or(&parts[0]);
    parts[0].span.start..last.span.end
}

/// For parts that follow a whole roll, or all that a `group` can hold. That ends at `end`.
pub fn left_over(parts: &[Part], text: &str, end: usize, group: Option<&Group>) -> DiceError {
    let part = &parts[0];
    let error = |message: &str| DiceError::new(message).at(word_span(parts));
    let gap = end..part.span.start;
    let joined = |joint: &str| spliced(text, gap.clone(), joint);
    match (&part.kind, part.text.as_str()) {
        (Kind::Stray, digits) if digits.starts_with(char::is_numeric) => {
            DiceError::overflow().at(part.span.clone())
        }
        (Kind::Stray, ")") => {
            error("This bracket was never opened.").fix(spliced(text, part.span.clone(), ""))
        }
        (Kind::Stray, "[") => DiceError::new("This label is never closed.")
            .at(part.span.clone())
            .fix(format!("{text}]")),
        (Kind::Stray, ">>" | "<<") => error("This counts dice, so it follows one pool of them.")
            .example("count((2d6,d8) >= 5)"),
        (Kind::Stray, "^") => {
            error("A power is written **.").fix(spliced(text, part.span.clone(), "**"))
        }
        (Kind::Stray, "!") => {
            let rest = &text[part.span.end..];
            let error = error("A ! explodes the dice that it touches, and these are elsewhere.");
            let error = error.answer("Exploding", format!("{} exploding{rest}", &text[..end]));
            error.answer("Without it", format!("{}{rest}", &text[..end]))
        }
        (Kind::Stray, ".") if parts.get(1).is_some_and(|next| next.text.starts_with('.')) => {
            error("A roll has one sweep, at its start, between two whole numbers.")
                .example("ac=10..20, d20+5 vs ac")
        }
        (Kind::Comma, _) if group.is_none() => {
            error("Numbers take no commas, and rolls are separated by a semicolon.")
                .fix(spliced(text, part.span.clone(), ""))
                .fix(spliced(text, part.span.clone(), "; "))
        }
        (Kind::Check(_), _) => {
            error("A test has one comparison. Name the dice, and join two tests with and.")
                .example("a=d6, 1 < a and a < 5")
        }
        (Kind::Modifier(_), _) => {
            error("A modifier goes straight after its dice.").fix(joined(" # ")).example("4d6kh3+2")
        }
        (Kind::Group(_) | Kind::Bound(_), _) if !part.is_spaced => {
            error("An operator is missing before this.").fix(joined("*"))
        }
        (
            Kind::Number(_) | Kind::Decimal(..) | Kind::Dice(_) | Kind::Group(_) | Kind::Bound(_),
            _,
        ) => {
            let mut error = error("An operator is missing before this.");
            if matches!(part.kind, Kind::Dice(Dice { count: None, .. }))
                && !text[..end].trim_end_matches(char::is_numeric).ends_with(char::is_alphabetic)
            {
                error = error.answer("That many dice", joined(""));
            }
            let error = error.answer("Their sum", joined(" + "));
            let error =
                if part.has_dice() { error.answer("Separate rolls", joined("; ")) } else { error };
            error.answer("A comment", joined(" # "))
        }
        // Other bots write `2d20h1`, and `1d2o` has a letter for its 0.
        (Kind::Word, "h" | "H" | "l" | "L") => {
            error("Keeping dice is written kh or kl.").fix(joined("k"))
        }
        (Kind::Word, "o" | "O") => {
            error("This is a letter, and not a 0.").fix(spliced(text, part.span.clone(), "0"))
        }
        _ if let Some(group) = group => error("An operator or a closing bracket should come here.")
            .example("(2d6+3)*2")
            .fix(joined(&format!("{} ", group.shape.closing()))),
        _ => error("This is not notation that can come here. A comment needs a # before it.")
            .fix(joined(" # ")),
    }
}

/// For what stands where a term is due, which is after `end`. `names` have been given.
pub fn no_term(parts: &[Part], text: &str, end: usize, names: &[(String, bool)]) -> DiceError {
    let before = text[..end]
        .trim_end_matches(|last: char| !last.is_alphanumeric() && !")]%!".contains(last));
    let Some(part) = parts.first() else {
        let error = DiceError::new("A number or dice should come here.").at(end..end);
        return error.fix(format!("{before}{}", &text[end..]));
    };
    let rest = &text[part.span.start..];
    match part.kind {
        Kind::Word | Kind::ForeignDice(_) => unknown_word(parts, text, before, names),
        Kind::Bound(_) => DiceError::new(
            "This name has no value yet. To carry a number from round to round, give it one before the loop. A pool is given in each round, before it is read.",
        )
        .at(part.span.clone())
        .example(loops::EXAMPLE),
        Kind::Stray if part.text.starts_with(char::is_numeric) => {
            DiceError::overflow().at(part.span.clone())
        }
        _ => {
            let error = DiceError::new("A number or dice should come here.").at(word_span(parts));
            let space = if matches!(part.kind, Kind::Keyword(_)) { " " } else { "" };
            let error = error.fix(format!("{before}{space}{rest}"));
            error.fix(spliced(text, part.span.clone(), ""))
        }
    }
}

fn unknown_word(parts: &[Part], text: &str, before: &str, names: &[(String, bool)]) -> DiceError {
    let word = parts[0].text.to_lowercase();
    let span = parts[0].span.clone();
    let bracket = parts.get(1).filter(|next| next.group().is_some());
    let likeness = |name: &&String| strsim::jaro_winkler(&word, name);
    let nearest =
        names.iter().map(|(name, _)| name).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    if let Some(nearest) = nearest.filter(|_| bracket.is_none()) {
        let (message, mended) = if word.strip_suffix('d') == Some(nearest) {
            ("As a number of dice, a name needs brackets.".into(), format!("({nearest})d"))
        } else {
            (format!("Nothing is called {word}. Did you mean {nearest}?"), nearest.clone())
        };
        return DiceError::new(message).at(span.clone()).fix(spliced(text, span, &mended));
    }
    let is_in_word =
        |part: &&Part| !part.is_spaced && matches!(part.kind, Kind::Word | Kind::Number(_));
    let end =
        parts[1..].iter().take_while(is_in_word).last().map_or(span.end, |last| last.span.end);
    let error =
        DiceError::new("This is not dice, a number, or a name that I know.").at(span.start..end);
    let functions = Function::NAMED.map(|it| it.0).into_iter().chain(Form::NAMED.map(|it| it.0));
    if let Some((bracket, name)) = bracket.zip(closest(&word, functions)) {
        return error.fix(spliced(text, span.start..bracket.span.start, name));
    }
    if !before.is_empty() {
        // A dash may lead to a comment, as in `d20 - stealth`. After any other sign, a name was meant.
        let is_dash = text[before.len()..span.start].contains("- ");
        return if is_dash {
            error.answer("A comment", format!("{before} # {}", &text[span.start..]))
        } else {
            error
        };
    }
    // Such as `stealth +5`, or `fireball 8 d6`.
    let Some(roll) = parts
        .iter()
        .position(|part| part.is_spaced && !matches!(part.kind, Kind::Word | Kind::Keyword(_)))
    else {
        return error;
    };
    let (words, notation) = parts.split_at(roll);
    let die =
        if notation[0].is_sign() && !notation.iter().any(Part::has_dice) { "d20" } else { "" };
    let is_roll = !die.is_empty() || !notation[0].is_sign() && notation.iter().any(Part::has_dice);
    if is_roll { error.fix(format!("{die}{} {}", print(notation), print(words))) } else { error }
}

/// Adds what advantage may have meant, on a roll that has no single d20.
pub fn with_edge_offers(error: DiceError, parts: &[Part]) -> DiceError {
    let is_edge = |part: &Part| {
        matches!(part.kind, Kind::Keyword(Keyword::Advantage | Keyword::Disadvantage))
    };
    let Some(edge) = parts.iter().find(|part| is_edge(part)) else {
        let plain = Vec::from_iter(
            parts.iter().filter(|part| !matches!(part.kind, Kind::Keyword(_))).cloned(),
        );
        return error.answer("Without it", print(&plain));
    };
    let plain = Vec::from_iter(parts.iter().filter(|part| !is_edge(part)).cloned());
    let (better, keep, word) = match edge.kind {
        Kind::Keyword(Keyword::Advantage) => ("higher", "kh1", "adv"),
        _ => ("lower", "kl1", "dis"),
    };
    let Some(pool) = plain.iter().position(|part| part.dice().is_some()) else {
        let sign = if plain.first().is_some_and(Part::is_sign) { "" } else { "+" };
        return error.answer("On a d20", format!("d20{sign}{} {word}", print(&plain)));
    };
    let check = plain.iter().position(|part| matches!(part.kind, Kind::Check(_)));
    let (sum, check) = plain.split_at(check.unwrap_or(plain.len()));
    let end = end_of_pool(&plain, pool);
    let spare = (
        format!("One more die, keeping the {better}"),
        replacing(&plain, end..end, &format!(" {word}1")),
    );
    let twice = (
        format!("The {better} of two totals"),
        format!("(2#{}){keep}{}", print(sum), continuing(check)),
    );
    let answers = match plain[pool].dice() {
        Some(Dice { sides: Sides::Number(20), .. }) => {
            vec![(
                "On one d20".to_owned(),
                format!("{} {word}", replacing(&plain, pool..end, " d20")),
            )]
        }
        Some(Dice { count: None | Some(1), .. }) => vec![spare],
        _ => vec![spare, twice],
    };
    let error =
        answers.into_iter().fold(error, |error, (meaning, dice)| error.answer(meaning, dice));
    error.answer("Without it", print(&plain))
}
