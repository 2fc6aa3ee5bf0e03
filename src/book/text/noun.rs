//! The object's name, for one and for many.

use super::TextError;
use crate::base::words::grouped;
use crate::book::limits;

/// Endings in the singular and the plural, the more particular first.
const ENDINGS: [(&str, &str); 25] = [
    ("staff", "staffs"),
    ("staff", "staves"),
    ("knife", "knives"),
    ("loaf", "loaves"),
    ("leaf", "leaves"),
    ("scarf", "scarves"),
    ("shelf", "shelves"),
    ("tooth", "teeth"),
    ("potato", "potatoes"),
    ("tomato", "tomatoes"),
    ("cookie", "cookies"),
    ("axe", "axes"),
    ("topaz", "topazes"),
    ("lens", "lenses"),
    ("canvas", "canvases"),
    ("cactus", "cactuses"),
    ("ss", "sses"),
    ("sh", "shes"),
    ("ch", "ches"),
    ("x", "xes"),
    ("ay", "ays"),
    ("ey", "eys"),
    ("oy", "oys"),
    ("y", "ies"),
    ("", "s"),
];
/// Whole words that no ending covers.
const WORDS: [(&str, &str); 11] = [
    ("die", "dice"),
    ("pie", "pies"),
    ("tie", "ties"),
    ("gold", "gold"),
    ("silver", "silver"),
    ("copper", "copper"),
    ("pp", "pp"),
    ("gp", "gp"),
    ("ep", "ep"),
    ("sp", "sp"),
    ("cp", "cp"),
];

/// The name of what the book is read to. It may be typed in the singular or the plural.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Noun {
    typed: String,
    one: String,
    many: String,
}

impl Noun {
    /// `None` if the name is blank.
    pub(super) fn new(typed: &str) -> Result<Option<Self>, TextError> {
        let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        match name.chars().count() {
            0 => Ok(None),
            length if length > limits::MAX_OBJECT_NAME => Err(TextError::LongName(length)),
            _ => Ok(Some(Self::of(&name))),
        }
    }

    pub fn of(typed: &str) -> Self {
        let name = ["a ", "an "].iter().find_map(|it| typed.strip_prefix(it)).unwrap_or(typed);
        // It is the bag that is counted in "bag of flour" and in "bag (empty)".
        let end = [" of ", " ("].iter().filter_map(|it| name.find(it)).min();
        let (head, rest) = name.split_at(end.unwrap_or(name.len()));
        let (one, many) = forms(head);
        Self { typed: typed.to_owned(), one: one + rest, many: many + rest }
    }

    pub fn typed(&self) -> &str {
        &self.typed
    }

    pub fn form(&self, count: u64) -> &str {
        if count == 1 { &self.one } else { &self.many }
    }

    /// `1 shield`, `1,200 shields`.
    pub fn counted(&self, count: u64) -> String {
        format!("{} {}", grouped(count), self.form(count))
    }
}

impl Default for Noun {
    fn default() -> Self {
        Self { typed: "object".into(), one: "object".into(), many: "objects".into() }
    }
}

/// The singular and the plural. What does not look like an English word is left alone.
fn forms(name: &str) -> (String, String) {
    let word = name.rsplit(' ').next().unwrap_or(name);
    let is_english = word.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-'".contains(&byte));
    if !is_english || !word.ends_with(|last: char| last.is_ascii_lowercase()) {
        return (name.into(), name.into());
    }
    let whole = WORDS.iter().filter(|(one, many)| [*one, *many].contains(&word));
    let with_stem = |&(one, many): &(&str, &str)| {
        let stem = name.strip_suffix(many).or_else(|| name.strip_suffix(one))?;
        Some((format!("{stem}{one}"), format!("{stem}{many}")))
    };
    whole.chain(&ENDINGS).find_map(with_stem).expect("the last ending fits every word")
}
