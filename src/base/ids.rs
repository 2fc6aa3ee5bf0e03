//! People, places and times, as plain values.

use std::fmt;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// A Discord user. Stored as the `i64` with the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Person", into = "Person")]
pub struct UserId(pub u64);

/// A user in JSON, in a form that no one's text can imitate and that forgetting can so find.
#[derive(Serialize, Deserialize)]
struct Person {
    person: i64,
}

impl From<UserId> for Person {
    fn from(user: UserId) -> Self {
        Self { person: user.stored() }
    }
}

impl From<Person> for UserId {
    fn from(Person { person }: Person) -> Self {
        Self::from_stored(person)
    }
}

/// A Discord channel. The terminal has the default one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChannelId(pub u64);

impl UserId {
    /// Whoever types in the terminal. Discord gives no one this id.
    pub const TERMINAL: Self = Self(0);

    /// Whether this only stands in for someone who asked to be forgotten.
    pub fn is_forgotten(self) -> bool {
        self.stored() < 0
    }

    pub fn stored(self) -> i64 {
        self.0.cast_signed()
    }

    pub fn from_stored(id: i64) -> Self {
        Self(id.cast_unsigned())
    }
}

/// A Discord role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct RoleId(pub u64);

/// One set of tables, macros and settings. Nothing crosses from one realm to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Realm {
    /// A server that the bot is in.
    Server(u64),
    /// A person's own, for DMs and for servers that they bring the app to.
    Person(UserId),
    /// The terminal's, when no server is named.
    Local,
}

/// The form in which a realm is stored.
impl fmt::Display for Realm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Server(id) => write!(f, "server:{id}"),
            Self::Person(UserId(id)) => write!(f, "person:{id}"),
            Self::Local => f.write_str("local"),
        }
    }
}

/// Seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub i64);

impl Timestamp {
    pub fn now() -> Self {
        let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self(elapsed.as_secs().cast_signed())
    }

    pub fn days_earlier(self, days: i64) -> Self {
        Self(self.0 - days * 24 * 60 * 60)
    }
}
