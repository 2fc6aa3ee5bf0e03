//! Discord's protocol for answering one interaction.

use std::time::{Duration, Instant};

use reqwest::Method;
use serde::Serialize;
use serde_json::json;
use serenity::all::{
    AutocompleteChoice, CreateActionRow, CreateInputText, CreateModal, InputTextStyle,
};

use super::interaction::Address;
use super::message::{Message, flags_for};
use super::rest::{Rest, Upload};
use super::retry::RestError;
use crate::command::Limits;
use crate::reply::{Audience, Form, Reply};
use crate::words::shortened;

const MAX_FORM_TITLE: usize = 45;
const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);

/// Discord's numbers for the ways to acknowledge.
#[derive(Clone, Copy)]
enum Callback {
    Message = 4,
    Defer = 5,
    Update = 7,
    Choices = 8,
    Form = 9,
}

pub struct Exchange<'a> {
    rest: &'a Rest,
    pub address: &'a Address,
    /// Who sees the message whose button was pressed, if one was.
    pub source: Option<Audience>,
    received: Instant,
}

impl<'a> Exchange<'a> {
    pub fn new(rest: &'a Rest, address: &'a Address) -> Self {
        Self { rest, address, source: None, received: Instant::now() }
    }

    pub async fn answer(&self, message: Message) -> Result<(), RestError> {
        self.acknowledge(Callback::Message, &message, &message.uploads).await?;
        self.announce(&message).await;
        Ok(())
    }

    /// Puts the message in place of the one whose button was pressed, unless more people see that.
    pub async fn replace(&self, message: Message) -> Result<(), RestError> {
        if self.source != Some(Audience::Private) && self.source != Some(message.audience()) {
            return self.answer(message).await;
        }
        let edit = message.into_edit();
        self.acknowledge(Callback::Update, &edit, &edit.uploads).await?;
        self.ping_after(&edit).await;
        Ok(())
    }

    /// The turn has moved whether or not its ping gets through.
    async fn ping_after(&self, edit: &Message) {
        if let Some(ping) = edit.ping.map(Message::of_ping) {
            self.follow_up(&ping, "a turn's ping").await;
        }
    }

    /// Posts the notice of an answer that has been given.
    async fn announce(&self, answer: &Message) {
        if let Some(notice) = &answer.notice {
            self.follow_up(notice, "a notice to the channel").await;
        }
    }

    async fn follow_up(&self, message: &Message, what: &'static str) {
        let rest = self.rest.until(self.received + TOKEN_LIFE);
        if let Err(error) = rest.send(Method::POST, &self.webhook(), message, &[]).await {
            tracing::warn!(%error, "{what} was lost");
        }
    }

    fn webhook(&self) -> String {
        format!("/webhooks/{}/{}", self.address.application_id, self.address.token)
    }

    pub async fn suggest(&self, choices: Vec<AutocompleteChoice>) -> Result<(), RestError> {
        self.acknowledge(Callback::Choices, &json!({ "choices": choices }), &[]).await
    }

    pub async fn open_form(&self, id: String, form: &Form) -> Result<(), RestError> {
        let label = shortened(&form.label, MAX_FORM_TITLE);
        let mut field = CreateInputText::new(InputTextStyle::Paragraph, label, "text")
            .max_length(Limits::CHAT.form as u16);
        if !form.text.is_empty() {
            field = field.value(&form.text);
        }
        let modal = CreateModal::new(id, shortened(&form.title, MAX_FORM_TITLE))
            .components(vec![CreateActionRow::InputText(field)]);
        self.acknowledge(Callback::Form, &modal, &[]).await
    }

    /// Shows "thinking…", and so fixes who will see the answer.
    pub async fn defer(&self, audience: Audience) -> Result<(), RestError> {
        self.acknowledge(Callback::Defer, &json!({ "flags": flags_for(audience) }), &[]).await
    }

    /// Answers after [`Self::defer`], trying for as long as the token lives.
    pub async fn answer_late(&self, promised: Audience, message: Message) -> Result<(), RestError> {
        let webhook = self.webhook();
        let rest = self.rest.until(self.received + TOKEN_LIFE);
        let original = format!("{webhook}/messages/@original");
        if message.audience() == promised {
            let edit = message.into_edit();
            rest.send(Method::PATCH, &original, &edit, &edit.uploads).await?;
            self.ping_after(&edit).await;
            self.announce(&edit).await;
            return Ok(());
        }
        // Until the placeholder is filled in, a follow-up would take its place and its audience.
        let notice = Message::plain(Reply::private().line("The answer follows.")).into_edit();
        rest.send(Method::PATCH, &original, &notice, &[]).await?;
        rest.send(Method::POST, &webhook, &message, &message.uploads).await?;
        self.announce(&message).await;
        // The answer has been given, whether or not the placeholder goes.
        let _ = self.rest.delete(&original).await;
        Ok(())
    }

    async fn acknowledge(
        &self,
        kind: Callback,
        data: &impl Serialize,
        uploads: &[Upload],
    ) -> Result<(), RestError> {
        const ALREADY_ACKNOWLEDGED: u32 = 40_060;
        let path = format!("/interactions/{}/{}/callback", self.address.id, self.address.token);
        let body = json!({ "type": kind as u8, "data": data });
        match self.rest.send(Method::POST, &path, &body, uploads).await {
            // An attempt that seemed to fail had got through.
            Err(RestError::Refused { code: ALREADY_ACKNOWLEDGED, .. }) => Ok(()),
            outcome => outcome,
        }
    }
}
