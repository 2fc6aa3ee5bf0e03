//! `/macro`: saved rolls, a person's own or the server's.

use serde_json::json;

use super::mistake;
use crate::app::reply::{Example, Line, Reply, Style};
use crate::app::{Call, Error, Result, UseCase};
use crate::dice::{MacroName, Macros};
use crate::store::Realm;
use crate::store::macros::Saved;
use crate::words::{closest, shortened};

/// For each person and each server.
const MAX_MACROS: u32 = 100;

/// The names and dice of the macros that a caller can roll.
#[derive(Default)]
pub(super) struct Shelves {
    pub own: Vec<(String, String)>,
    pub shared: Vec<(String, String)>,
}

impl Shelves {
    pub async fn of(call: &Call) -> Result<Self> {
        let Some(store) = call.existing_store().await? else { return Ok(Self::default()) };
        let own = store.macros(own_realm(call)).await?;
        let shared = match shared_realm(call) {
            Some(realm) => store.macros(realm).await?,
            None => Vec::new(),
        };
        Ok(Self { own, shared })
    }

    /// A person's own macro hides a shared one of the same name.
    pub fn macros(self) -> Macros {
        self.shared.into_iter().chain(self.own).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = &(String, String)> {
        self.own.iter().chain(&self.shared)
    }
}

fn own_realm(call: &Call) -> Realm {
    Realm::Person(call.caller.user)
}

fn shared_realm(call: &Call) -> Option<Realm> {
    Some(call.caller.realm).filter(|&realm| realm != own_realm(call))
}

/// Where a change goes, if the caller may make it there.
async fn realm_to_change(call: &Call, shared: bool) -> Result<Realm> {
    match shared_realm(call) {
        _ if !shared => Ok(own_realm(call)),
        Some(realm) if call.is_gm().await? => Ok(realm),
        Some(_) => Err(Error::input(
            "Only a GM can change the server's macros, but you can save your own.",
        )),
        None => Err(Error::input("A shared macro needs a server that I have been added to.")),
    }
}

fn save_example(name: &str, dice: &str) -> Example {
    Example::of("macro save").argument("name", name).argument("dice", dice)
}

pub struct SaveMacro {
    pub name: String,
    pub dice: String,
    pub shared: bool,
}

impl UseCase for SaveMacro {
    fn example() -> Example {
        save_example("sword", "d20+7; 1d8+4")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let name = MacroName::new(&self.name).map_err(|error| mistake::refusal(&error))?;
        let (realm, dice) = (realm_to_change(call, self.shared).await?, self.dice.trim());
        let mut shelves = Shelves::of(call).await?;
        if self.shared {
            // It must work for players who have none of this GM's own macros.
            shelves.own.clear();
        }
        let (tried_name, tried_dice) = (name.clone(), dice.to_owned());
        let tried = call.quick(move || shelves.macros().try_out(&tried_name, &tried_dice)).await?;
        let (script, call_text) = tried.map_err(|error| {
            mistake::refusal(&error).or_example(save_example(name.as_str(), error.suggestion()))
        })?;

        let whose = if self.shared { "the server's" } else { "your" };
        let saved = Line::from(format!("Saved {whose} macro ")).user_bold(name.as_str()).text(": ");
        let reply = Reply::private().line(saved.code(dice));
        let reply = match call
            .store()
            .await?
            .save_macro(realm, name.as_str(), dice, MAX_MACROS)
            .await?
        {
            Saved::New => reply,
            Saved::Replaced(old) => reply.line(Line::from("It was: ").code(old)),
            Saved::RealmIsFull => {
                let next = MAX_MACROS + 1;
                let cause = format!(
                    "The limit is {MAX_MACROS} macros, and this would make {next}. Delete one first."
                );
                return Err(Error::input(cause).or_example(DeleteMacro::example()));
            }
        };
        Ok(reply
            .line(
                Line::new()
                    .example(Example::of("roll").argument("dice", call_text))
                    .text(" rolls ")
                    .styled(shortened(&script.reading(), 500), Style::Italic),
            )
            .json(json!({ "name": name.as_str(), "dice": dice, "shared": self.shared })))
    }
}

pub struct ListMacros;

impl UseCase for ListMacros {
    fn example() -> Example {
        Example::of("macro list")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let shelves = Shelves::of(call).await?;
        let (mut reply, mut listed) = (Reply::private(), Vec::new());
        for (title, shelf, shared) in
            [("Your macros", &shelves.own, false), ("The server's macros", &shelves.shared, true)]
        {
            if !shelf.is_empty() {
                reply = reply.title(title);
            }
            for (name, dice) in shelf {
                let is_hidden = shared && shelves.own.iter().any(|(own, _)| own == name);
                let note = if is_hidden { " (your own comes first)" } else { "" };
                reply = reply.line(Line::new().user(name).text(": ").code(dice).text(note));
                listed.push(json!({ "name": name, "dice": dice, "shared": shared }));
            }
        }
        if listed.is_empty() {
            reply =
                reply.line(Line::from("No macros yet. Save one: ").example(SaveMacro::example()));
        }
        Ok(reply.json(json!({ "macros": listed })))
    }
}

pub struct DeleteMacro {
    pub name: String,
    /// Picks the server's macro even if the caller has one of the same name.
    pub shared: bool,
}

impl UseCase for DeleteMacro {
    fn example() -> Example {
        Example::of("macro delete").argument("name", "sword")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (name, shelves) = (MacroName::normalised(&self.name), Shelves::of(call).await?);
        let is_on = |shelf: &[(String, String)]| shelf.iter().any(|(saved, _)| *saved == name);
        let missing = || {
            let guess = closest(
                &name,
                shelves.all().map(|(name, _)| name.as_str()).filter(|it| *it != name),
            );
            let guess = guess.map_or_else(String::new, |guess| format!(" Did you mean “{guess}”?"));
            Error::input(format!("There is no macro “{}” here.{guess}", shortened(&name, 100)))
                .or_example(ListMacros::example())
        };
        let shared = self.shared || !is_on(&shelves.own);
        if shared && !is_on(&shelves.shared) {
            return Err(missing());
        }
        let realm = realm_to_change(call, shared).await?;
        let dice = call.store().await?.delete_macro(realm, &name).await?.ok_or_else(missing)?;
        let undo = save_example(&name, &dice);
        let undo = if shared { undo.option("shared", true) } else { undo };
        Ok(Reply::private()
            .line(
                Line::from("Deleted ").user_bold(&name).text(". To bring it back: ").example(undo),
            )
            .json(json!({ "name": name, "dice": dice, "shared": shared })))
    }
}
