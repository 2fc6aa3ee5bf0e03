//! What a column can hold in both engines.

use std::borrow::Cow;

use serde::Serialize;

use crate::base::ids::{Timestamp, UserId};

/// PostgreSQL must be told the type even of a NULL.
#[derive(Clone, Hash)]
pub enum Value {
    Integer(Option<i64>),
    Text(Option<String>),
    Flag(bool),
    Bytes(Vec<u8>),
}

impl Value {
    /// The name of an enum's variant.
    pub fn word(variant: impl Serialize) -> Self {
        serde_json::json!(variant).as_str().into()
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(Some(text)) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            _ => size_of::<i64>(),
        }
    }
}

macro_rules! values_from {
    ($($value:ident: $kind:ty => $made:expr,)*) => {$(
        impl From<$kind> for Value {
            fn from($value: $kind) -> Self {
                $made
            }
        }
    )*};
}

values_from! {
    number: i64 => Self::Integer(Some(number)),
    number: u64 => number.cast_signed().into(),
    number: Option<i64> => Self::Integer(number),
    number: Option<u64> => Self::Integer(number.map(u64::cast_signed)),
    user: UserId => user.0.into(),
    user: Option<UserId> => user.map(UserId::stored).into(),
    time: Timestamp => time.0.into(),
    time: Option<Timestamp> => time.map(|it| it.0).into(),
    text: String => Self::Text(Some(text)),
    text: &str => Some(text).into(),
    text: Option<&str> => Self::Text(text.map(str::to_owned)),
    flag: bool => Self::Flag(flag),
    bytes: Vec<u8> => Self::Bytes(bytes),
}

/// PostgreSQL's text cannot hold a NUL, so there it and U+0001 each become a pair that starts with
/// U+0001. Texts keep their order. This is a stored format.
pub fn without_nul(text: &str) -> Cow<'_, str> {
    if text.contains(['\0', '\u{1}']) {
        text.replace('\u{1}', "\u{1}\u{3}").replace('\0', "\u{1}\u{2}").into()
    } else {
        text.into()
    }
}

/// Undoes [`without_nul`].
pub fn with_nul(text: String) -> String {
    if text.contains('\u{1}') {
        text.replace("\u{1}\u{2}", "\0").replace("\u{1}\u{3}", "\u{1}")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mix_of_the_marks_comes_back_and_keeps_its_order() {
        let text =
            |number: u32| [125, 25, 5, 1].map(|place| char::from((number / place % 5) as u8));
        let texts: Vec<_> = (0..625).map(|number| String::from_iter(text(number))).collect();
        let stored: Vec<_> = texts.iter().map(|text| without_nul(text).into_owned()).collect();
        assert!(stored.is_sorted() && !stored.concat().contains('\0'));
        assert_eq!(Vec::from_iter(stored.into_iter().map(with_nul)), texts);
    }
}
