//! The names that a roll gives, which a macro inside it must not share by chance.

use std::collections::BTreeSet;

use compact_str::{CompactString, format_compact};

use crate::dice::syntax::surface::head::Sweep;
use crate::dice::syntax::surface::part::{Kind, Part};

#[derive(Default)]
pub struct GivenNames(BTreeSet<CompactString>);

impl GivenNames {
    pub fn of(parts: &[Part], sweep: Option<&Sweep>) -> Self {
        let mut names = Self(sweep.iter().map(|sweep| sweep.word.as_str().into()).collect());
        names.add(parts);
        names
    }

    pub fn add(&mut self, parts: &[Part]) {
        for part in parts {
            match &part.kind {
                Kind::Binding(word, _) => drop(self.0.insert(word.clone())),
                Kind::Group(group) => self.add(&group.parts),
                _ => {}
            }
        }
    }

    /// Gives another spelling to each name of a macro that is also one of these.
    pub fn keep_apart(&self, value: &mut [Part]) {
        let mut own = Self::of(value, None).0;
        for word in Vec::from_iter(own.intersection(&self.0).cloned()) {
            let mut fresh = word.clone();
            while own.contains(&fresh) || self.0.contains(&fresh) {
                fresh.push('z');
            }
            rename(value, &word, &fresh);
            own.insert(fresh);
        }
    }
}

fn rename(parts: &mut [Part], old: &str, new: &str) {
    for part in parts {
        match &mut part.kind {
            Kind::Binding(word, _) | Kind::Bound(word) if word == old => {
                *word = new.into();
                let sign = part.text.trim_start_matches(char::is_alphabetic);
                part.text = format_compact!("{new}{sign}");
            }
            Kind::Group(group) => rename(&mut group.parts, old, new),
            _ => {}
        }
    }
}
