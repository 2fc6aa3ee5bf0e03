//! What is typed after a macro's name, and which of the macro's rolls each part of it goes to.

use crate::dice::games::Games;
use crate::dice::roll::Roll;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::Dialect;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::parse::{Grammar, Keyword, after_times};
use crate::dice::syntax::tree::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// `+2`, or modifiers such as `kh3`.
    Bonus,
    /// `/2`, which applies to a whole roll.
    Scale,
    /// `adv` or `dis`.
    Edge,
    Critical,
    /// `vs 15`.
    Target,
    /// The `+2` of `vs 15 +2`: an attack's bonus, and for other rolls part of the target.
    LateBonus,
    /// `>= 15`.
    Comparison,
    /// What follows `dmg`.
    Damage,
    Comment,
    /// What a d20 cannot take, though other dice may.
    Unreadable,
}

impl Part {
    /// A part that is meant for no roll in particular goes to the first.
    fn is_meant_for(self, roll: &Roll) -> bool {
        let is_attack = roll.has_attack();
        let is_to_hit = roll.tree.starts_with_d20() && !roll.is_short_name;
        let is_damage = !is_attack && !is_to_hit && !roll.is_short_name && roll.tree.has_dice();
        match self {
            Self::Bonus | Self::Scale | Self::Comparison => is_attack,
            Self::Edge | Self::Target | Self::LateBonus => is_attack || is_to_hit,
            Self::Critical => is_damage,
            Self::Damage => is_attack || is_damage,
            Self::Comment | Self::Unreadable => false,
        }
    }
}

/// Each part and its text with the space before it, in the order typed.
type Parts = Vec<(Part, String)>;

/// What is added to a macro is read as it would be after this.
pub const PROBE: &str = "d20";

/// One roll of a macro.
#[derive(Clone)]
pub struct Written {
    pub prefix: String,
    /// The dialect of the text that follows the prefix.
    pub dialect: Dialect,
    pub text: String,
}

impl Written {
    pub fn read(&self, grammar: Grammar, games: &Games) -> Result<Roll, DiceError> {
        Roll::first(Cursor::in_dialect(&self.text, self.dialect), grammar, games)
    }

    pub fn with_text(&self, text: String) -> Self {
        Self { text, prefix: self.prefix.clone(), dialect: self.dialect }
    }
}

/// Rewrites the rolls with what was `added`, which has this grammar.
pub fn extend(
    rolls: &mut [Written],
    added: &str,
    grammar: Grammar,
    games: &Games,
) -> Result<(), DiceError> {
    if added.trim().is_empty() {
        return Ok(());
    }
    let saved = rolls.iter().map(|roll| roll.read(Grammar::Stored, games));
    let saved = saved.collect::<Result<Vec<_>, _>>()?;
    let (parts, comment) = parts(added.trim_end());
    let is_unclaimed = |part: Part| !saved.iter().any(|roll| part.is_meant_for(roll));
    if parts.iter().any(|it| it.0 == Part::Damage) && is_unclaimed(Part::Damage) {
        return Err(DiceError::new("That macro rolls no damage for dmg to add to."));
    }
    if saved.iter().any(Roll::has_attack) && parts.iter().any(is_lost_on_an_attack) {
        let message = "After an attack's name come adv, dis, a bonus such as +2, a target such as vs 15, \
                       dmg with its sign such as dmg +1d6, and a comment after a #.";
        return Err(DiceError::new(message).example("attack(d20+7 vs 15, d8+4)"));
    }
    for (index, (written, roll)) in rolls.iter_mut().zip(&saved).enumerate() {
        let is_own = |part: Part| part.is_meant_for(roll) || index == 0 && is_unclaimed(part);
        let mut own: Parts = parts.iter().filter(|it| is_own(it.0)).cloned().collect();
        let grammar =
            if written.read(Grammar::Typed, games).is_ok() { grammar } else { Grammar::Stored };
        if roll.has_attack() {
            written.text = with_attacks_changed(&written.text, &roll.tree, &mut own);
        }
        if let Some(comment) = comment.as_ref().filter(|_| roll.has_forms) {
            own.iter_mut()
                .filter(|it| it.0 == Part::Comment)
                .for_each(|it| it.1 = format!(" # {comment}"));
        }
        if !own.is_empty() {
            written.text = extended(
                written,
                &own.into_iter().map(|it| it.1).collect::<String>(),
                grammar,
                games,
            )?;
        }
    }
    Ok(())
}

/// Such as `15`, `dmg 10` or `ac 15`.
fn is_lost_on_an_attack((part, text): &(Part, String)) -> bool {
    let mut cursor = Cursor::new(text).after_spaces();
    let is_worded = ["dmg", "damage", "ac"].iter().any(|word| cursor.eat_word(word));
    match part {
        Part::Comment => is_worded && text.contains(char::is_numeric),
        Part::Unreadable => true,
        _ => false,
    }
}

/// The text as it is read after a d20, and its comment.
fn probe(added: &str) -> Option<([&str; 3], Option<String>)> {
    let roll =
        Roll::first(Cursor::new(&format!("{PROBE}{added}")), Grammar::Stored, &Games::default())
            .ok()?;
    let sum = roll.ends.0 - PROBE.len();
    let end = roll.ends.1 - PROBE.len();
    Some(([&added[..sum], &added[sum..end], &added[end..]], roll.comment))
}

fn parts(added: &str) -> (Parts, Option<String>) {
    let mut parts = Parts::new();
    let mut rest = added.to_owned();
    let mut cursor = Cursor::new(added);
    while cursor.sees(|next| next != '#') && cursor.after(" !").is_none() {
        if let Some(after) =
            cursor.after(" dmg").filter(|it| it.after_spaces().sees(|it| "+-".contains(it)))
            && let Some(([damage, ..], _)) = probe(after.rest())
        {
            parts.extend(words(damage, Part::Damage));
            rest = cursor.replacing(cursor.position()..after.position() + damage.len(), "");
            break;
        }
        cursor.advance();
    }
    let Some(([sum, check, ending], comment)) = probe(&rest) else {
        return ([words(&rest, Part::Unreadable), parts].concat(), None);
    };
    let is_worded = Cursor::new(check).after_spaces().sees(char::is_alphabetic);
    let mut all = words(sum, if scales(sum) { Part::Scale } else { Part::Bonus });
    all.extend(parts);
    let number = check.find(char::is_numeric).filter(|_| is_worded).unwrap_or(check.len());
    let late =
        [" +", " -"].iter().filter_map(|sign| Some(number + check[number..].find(sign)?)).min();
    let (check, late) = check.split_at(late.unwrap_or(check.len()));
    all.extend(words(check, if is_worded { Part::Target } else { Part::Comparison }));
    all.extend(words(late, Part::LateBonus));
    all.extend((!ending.is_empty()).then(|| (Part::Comment, ending.to_owned())));
    (all, comment)
}

/// The keywords in a text, and everything else as `part`.
fn words(text: &str, part: Part) -> Parts {
    let mut cursor = Cursor::new(text);
    let mut parts = Parts::new();
    while !cursor.is_at_end() {
        let start = cursor.position();
        let mut word = cursor.after_spaces();
        let end = word.word_span().end;
        let is_in_label = text[..start].rfind('[') > text[..start].rfind(']');
        let part = match Keyword::read(&mut word).filter(|_| word.position() == end && !is_in_label)
        {
            Some(Keyword::Critical) => Part::Critical,
            Some(_) => Part::Edge,
            None => part,
        };
        parts.push((part, text[start..end].to_owned()));
        cursor.skip_spaces();
        cursor.skip_while(|next| next != ' ');
    }
    parts
}

/// Writes into every attack the parts that are for it, and takes them out of `parts`.
fn with_attacks_changed(text: &str, tree: &Node, parts: &mut Parts) -> String {
    let mut take = |kinds: &[Part]| -> String {
        parts.extract_if(.., |it| kinds.contains(&it.0)).map(|it| it.1).collect()
    };
    let to_hit = take(&[Part::Bonus, Part::LateBonus, Part::Edge]);
    let target = take(&[Part::Target, Part::Comparison]);
    let damage = take(&[Part::Damage]);
    let mut changed = String::new();
    let mut done = 0;
    tree.visit(&mut |node| {
        if let Node::Attack(attack) = node {
            let (saved, end) = attack.places.clone();
            let target = if target.is_empty() { &text[saved.clone()] } else { &target };
            changed.extend([
                &text[done..saved.start],
                &to_hit,
                target,
                &text[saved.end..end],
                &damage,
            ]);
            done = end;
        }
        true
    });
    changed + &text[done..]
}

/// Adds to a roll's sum, so that a bonus goes neither to its check's target nor into its comment.
///
/// The addition keeps its spacing, which decides what `!` and `>` mean.
fn extended(
    written: &Written,
    added: &str,
    grammar: Grammar,
    games: &Games,
) -> Result<String, DiceError> {
    let roll = &written.text;
    let saved = written.read(Grammar::Stored, games)?;
    let sum = &roll[..saved.ends.0];
    let check = &roll[saved.ends.0..saved.ends.1];
    let (repeat, dice) =
        sum.split_at_checked(saved.ends.1.saturating_sub(saved.text.len())).unwrap_or(("", sum));
    let joined = if scales(added)
        && saved.game().is_none()
        && !written.dialect.choices().is_left_to_right
        && !Cursor::new(dice).sees(|next| matches!(next, '+' | '-'))
    {
        format!("{repeat}({dice}){added}")
    } else {
        format!("{sum}{added}")
    };
    let both = written.with_text(joined.clone()).read(grammar, games)?;
    // A check of its own takes the place of the saved one.
    let check = if both.ends.0 < both.ends.1 { "" } else { check };
    let comments: Vec<_> = [saved.comment, both.comment].into_iter().flatten().collect();
    let mark = if comments.is_empty() { "" } else { " # " };
    Ok(format!("{}{check}{mark}{}", &joined[..both.ends.1], comments.join(", ")))
}

/// Whether an addition starts, after any keywords, by multiplying or dividing.
fn scales(added: &str) -> bool {
    let mut cursor = Cursor::new(added).after_spaces();
    while Keyword::read(&mut cursor).is_some() {
        cursor.skip_spaces();
    }
    cursor.sees(|next| matches!(next, '*' | '/')) || after_times(cursor).is_some()
}
