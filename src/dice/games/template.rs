//! Text with values in it: `{hits}`, `{bonus:+}`, `{n:die/dice}` and `{edge>0? with advantage}`.

use crate::dice::odds::steps::formula::Formula;

#[derive(Clone, Debug, Default)]
pub struct Template(Vec<Part>);

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    /// A formula, and what followed its colon.
    Value(Formula, String),
    If(Formula, Template),
}

const MAX_DEPTH: usize = 8;

impl Template {
    pub fn parse(
        text: &str,
        formula: &mut impl FnMut(&str) -> Result<Formula, String>,
    ) -> Result<Self, String> {
        let mut parts = Vec::new();
        let mut depth = 0;
        let mut start = 0;
        for (at, brace) in text.match_indices(['{', '}']) {
            let before = &text[start..at];
            match (brace, depth) {
                ("{", 0) => parts.push(Part::Text(before.into())),
                ("}", 1) => parts.push(match before.split_once('?') {
                    Some((test, text)) => Part::If(formula(test)?, Self::parse(text, formula)?),
                    None => {
                        let (value, style) = before.split_once(':').unwrap_or((before, ""));
                        if !["", "+"].contains(&style) && !style.contains('/') {
                            return Err(
                                "After a colon comes + or a noun, as in {n:die/dice}.".into()
                            );
                        }
                        Part::Value(formula(value)?, style.into())
                    }
                }),
                ("}", 0) | ("{", MAX_DEPTH) => return Err("This has a brace too many.".into()),
                _ => {}
            }
            depth = if brace == "{" { depth + 1 } else { depth - 1 };
            start = if depth == usize::from(brace == "{") { at + 1 } else { start };
        }
        parts.push(Part::Text(text[start..].into()));
        if depth == 0 { Ok(Self(parts)) } else { Err("A brace is never closed.".into()) }
    }

    /// Its text, if that has no values in it.
    pub fn fixed(&self) -> Option<&str> {
        if let [Part::Text(text)] = &self.0[..] { Some(text) } else { None }
    }

    pub fn filled(&self, slots: &[i64]) -> Option<String> {
        let part = |part: &Part| match part {
            Part::Text(text) => Some(text.clone()),
            Part::If(test, text) if test.value(slots)? != 0 => text.filled(slots),
            Part::If(..) => Some(String::new()),
            Part::Value(value, style) => Some(match (value.value(slots)?, style.as_str()) {
                (value, "") => value.to_string(),
                (0, "+") => String::new(),
                (value, "+") => format!("{value:+}"),
                (value, nouns) => format!("{value} {}", noun(nouns, value)),
            }),
        };
        self.0.iter().map(part).collect()
    }
}

/// The one of `die/dice` that suits a number.
pub fn noun(nouns: &str, number: i64) -> &str {
    nouns.split_once('/').map_or(nouns, |(one, many)| if number == 1 { one } else { many })
}
