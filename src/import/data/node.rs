//! A value of JSON or YAML, with its keys in the order of the file.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::base::budget;
use crate::import::decode;

pub enum Node {
    /// A string or number. Null is the empty text.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// A file's one value, or a list of them if it has one a line or several documents.
    pub fn of_all(mut values: Vec<Self>) -> Self {
        if values.len() == 1 { values.remove(0) } else { Self::List(values) }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        budget::spend(10 * self.fields().len());
        self.fields().iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, it)| it)
    }

    /// The first of these fields that holds a text.
    pub fn text_at(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.get(key)?.text().filter(|text| !text.is_empty()))
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn fields(&self) -> &[(String, Self)] {
        if let Self::Map(fields) = self { fields } else { &[] }
    }

    /// Whether this or anything inside it passes the test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let mut inside = self.items().iter().chain(self.fields().iter().map(|(_, it)| it));
        test(self) || inside.any(|node| node.holds(test))
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        budget::spend(100);
        deserializer.deserialize_any(Nodes)
    }
}

struct Nodes;

macro_rules! as_text {
    ($($visit:ident: $kind:ty),*) => {$(
        fn $visit<E>(self, value: $kind) -> Result<Node, E> {
            Ok(Node::Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for Nodes {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a text, a list or a map")
    }

    as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        budget::spend(20 * text.len());
        Ok(Node::Text(decode::as_typed(&decode::tidied(text)).trim().to_owned()))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Text(String::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Node, A::Error> {
        let mut all = Vec::new();
        while let Some((key, value)) = fields.next_entry::<Node, Node>()? {
            all.push((key.text().unwrap_or_default().to_owned(), value));
        }
        Ok(Node::Map(all))
    }
}
