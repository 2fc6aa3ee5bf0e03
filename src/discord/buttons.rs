//! Giving buttons and forms ids that outlast the process, and running them when they are pressed.
//!
//! An id is `v2:`, a position, a colon, a command's path and the JSON of its options. If that is
//! too long or too private, the id is `#` and a key, and `v2:` and a [`PostButton`] are stored.

use std::sync::atomic::{AtomicBool, Ordering};

use super::download::{Downloads, attach};
use super::post::{Effect, Post, PostButton};
use crate::app::reply::{Action, Audience, Button, Pressers, Reply, Request};
use crate::app::{App, Call, Caller, Error, Result};
use crate::base::ids::{Realm, Timestamp, UserId};
use crate::base::random::Seed;
use crate::commands;
use crate::store::NewButtons;
use crate::store::buttons::MAX_BUTTON_DAYS;

const VERSION: &str = "v2:";
const STORED: char = '#';
/// The longest id that Discord carries.
const MAX_ID: usize = 100;

/// An id for each button of one reply. Those that need it are stored first.
pub async fn issue(call: &Call, buttons: &[PostButton]) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    let mut stored = Vec::new();
    for (position, button) in buttons.iter().enumerate() {
        ids.push(match self_contained_id(position, button) {
            Some(id) => id,
            None => {
                let id = format!("{STORED}{}{}", Seed::fresh(), Seed::fresh());
                let json = serde_json::to_string(button).map_err(Error::internal)?;
                stored.push((id.clone(), format!("{VERSION}{json}")));
                id
            }
        });
    }
    if !stored.is_empty() {
        let Caller { realm, user: owner, .. } = call.caller;
        let new = NewButtons { realm, owner, made: Timestamp::now(), buttons: stored };
        call.store().await?.new_buttons.save(new).await?;
    }
    Ok(ids)
}

fn self_contained_id(position: usize, button: &PostButton) -> Option<String> {
    let PostButton {
        effect: Effect::Run(request), pressers: Pressers::Anyone, once: false, ..
    } = button
    else {
        return None;
    };
    let options = serde_json::to_string(&request.options).ok()?;
    Some(format!("{VERSION}{position}:{}{options}", request.command))
        .filter(|id| id.len() <= MAX_ID)
}

fn read_id(id: &str) -> Option<PostButton> {
    let (_, request) = id.strip_prefix(VERSION)?.split_once(':')?;
    let (command, options) = request.split_at(request.find('{')?);
    let request = Request { command: command.into(), options: serde_json::from_str(options).ok()? };
    Some(Button::new("", Action::Run(request)).into())
}

/// Whether a button or form is stored in this person's own realm.
pub async fn is_own(app: &App, id: &str, person: UserId) -> bool {
    let realm = Realm::Person(person);
    let saved = async { app.store().await?.button(id, realm, Timestamp::now()).await };
    matches!(saved.await, Ok(Some(saved)) if saved.is_in_realm)
}

/// One press of a button, or the sending of a form.
pub struct Press<'a> {
    pub downloads: Downloads<'a>,
    pub call: &'a Call,
    pub id: &'a str,
    pub is_forced_private: bool,
    /// Set once a one-time button has been used up.
    pub is_spent: AtomicBool,
}

impl Press<'_> {
    /// `typed` is a form's text.
    pub async fn run(&self, typed: Option<&str>) -> Result<Post> {
        let Self { call, id, .. } = *self;
        let button = if id.starts_with(STORED) {
            stored_for(call, id, typed.is_some()).await?
        } else {
            read_id(id).ok_or_else(expired)?
        };
        if self.is_forced_private
            && matches!(&button.effect, Effect::Show(post) if post.audience == Audience::Channel)
        {
            return Err(Error::input(
                "I cannot post that here. This server has not added me, and without Use External \
                 Apps and Send Messages, Discord shows my replies only to you.",
            ));
        }
        if button.once && !mark(call, id, true).await? {
            return Err(Error::input(format!("“{}” works once, and has been used.", button.label)));
        }
        self.is_spent.store(button.once, Ordering::Relaxed);
        let outcome = match button.effect {
            Effect::Show(post) => Ok(*post),
            Effect::Run(request) => {
                let request =
                    if let Some(text) = typed { request.filled_in(text) } else { request };
                self.request(request).await.map(Post::from)
            }
        };
        if outcome.is_err() {
            self.take_back().await;
        }
        outcome
    }

    async fn request(&self, request: Request) -> Result<Reply> {
        // Only an address that Discord gave, and that was stored here, is ever fetched.
        let is_stored = self.id.starts_with(STORED);
        let _ticket =
            if is_stored { attach(self.downloads, self.call, &request).await? } else { None };
        commands::run(request, self.call).await
    }

    /// Lets a one-time button work again, since no one saw what came of it.
    pub async fn take_back(&self) {
        if self.is_spent.swap(false, Ordering::Relaxed)
            && let Err(error) = mark(self.call, self.id, false).await
        {
            tracing::error!(%error, "a one-time button could not be restored");
        }
    }
}

/// A stored button, if the caller may press it.
async fn stored_for(call: &Call, id: &str, is_form: bool) -> Result<PostButton> {
    let store = call.store().await?;
    let saved = store.button(id, call.caller.realm, Timestamp::now()).await?.ok_or_else(expired)?;
    let json = saved.payload.strip_prefix(VERSION).ok_or_else(expired)?;
    let button: PostButton =
        serde_json::from_str(json).or(Err(Error::internal("a stored button cannot be read")))?;
    let is_owner = saved.owner == call.caller.user;
    match button.pressers {
        Pressers::Owner if !is_owner => {
            Err(Error::input("That button is only for the person who ran the command."))
        }
        // Everyone is a GM of their own realm, which must not open another's button.
        Pressers::OwnerAndGms if !(is_owner || saved.is_in_realm && call.runs_game().await?) => {
            Err(Error::input("That is only for the person who made it and for the GMs."))
        }
        // The database was too slow to tell whose form it is, and it must not be saved elsewhere.
        _ if is_form && !saved.is_in_realm => Err(Error::BotBusy),
        _ => Ok(button),
    }
}

async fn mark(call: &Call, id: &str, used: bool) -> Result<bool> {
    let mut change = call.begin_change(call.caller.realm).await?;
    let is_changed = change.mark_button(id, used).await?;
    change.commit().await?;
    Ok(is_changed)
}

fn expired() -> Error {
    Error::input(format!(
        "That has expired: buttons and forms work for up to {MAX_BUTTON_DAYS} days. Run the command again."
    ))
}
