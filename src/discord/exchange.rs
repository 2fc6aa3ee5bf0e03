//! Discord's protocol for answering one interaction.

use std::time::Duration;

use serenity::all::{
    Builder, CreateActionRow, CreateAutocompleteResponse, CreateInputText,
    CreateInteractionResponse as Response, CreateInteractionResponseMessage, CreateModal,
    InputTextStyle,
};
use tokio::time::Instant;

use super::api::{Api, Effort, delivered};
use super::arrival::Address;
use super::message::Message;
use super::refusal::ApiError;
use crate::app::Limits;
use crate::app::reply::{Audience, Form, Reply};
use crate::base::words::shortened;

const MAX_FORM_TITLE: usize = 45;
const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);

type Result = std::result::Result<(), ApiError>;

pub struct Exchange<'a> {
    api: &'a Api,
    pub address: &'a Address,
    /// Who sees the message whose button was pressed, if one was.
    source: Option<Audience>,
    received: Instant,
}

impl<'a> Exchange<'a> {
    pub fn new(api: &'a Api, address: &'a Address, source: Option<Audience>) -> Self {
        Self { api, address, source, received: Instant::now() }
    }

    pub async fn answer(&self, message: &Message) -> Result {
        self.acknowledge(Response::Message(message.as_response()), message.upload_size()).await?;
        self.announce(message).await;
        Ok(())
    }

    /// Puts the message in place of the one whose button was pressed, unless more people see that.
    pub async fn replace(&self, message: Message) -> Result {
        if !self.may_replace_with(&message) {
            return self.answer(&message).await;
        }
        let edit = message.into_edit();
        self.acknowledge(Response::UpdateMessage(edit.as_response()), edit.upload_size()).await?;
        self.follow_edit(&edit).await;
        Ok(())
    }

    pub async fn suggest_nothing(&self) -> Result {
        self.acknowledge(Response::Autocomplete(CreateAutocompleteResponse::new()), 0).await
    }

    pub async fn open_form(&self, id: String, form: &Form) -> Result {
        let label = shortened(&form.label, MAX_FORM_TITLE);
        let mut field = CreateInputText::new(InputTextStyle::Paragraph, label, "text")
            .max_length(Limits::CHAT.form as u16);
        if !form.text.is_empty() {
            field = field.value(&form.text);
        }
        let modal = CreateModal::new(id, shortened(&form.title, MAX_FORM_TITLE))
            .components(vec![CreateActionRow::InputText(field)]);
        self.acknowledge(Response::Modal(modal), 0).await
    }

    /// A command shows "thinking…", which fixes who will see its answer. A press shows nothing, and
    /// may then still edit its message.
    pub async fn defer(&self, audience: Audience) -> Result {
        let thinking =
            CreateInteractionResponseMessage::new().ephemeral(audience == Audience::Private);
        let is_press = self.source.is_some();
        self.acknowledge(
            if is_press { Response::Acknowledge } else { Response::Defer(thinking) },
            0,
        )
        .await
    }

    /// [`Self::answer`], after [`Self::defer`].
    pub async fn answer_late(&self, promised: Audience, message: Message) -> Result {
        if self.source.is_some() {
            self.follow_up(&message).await?;
            self.announce(&message).await;
            return Ok(());
        }
        if message.audience() == promised {
            return self.edit(message).await;
        }
        // Until the placeholder is filled in, a follow-up would take its place and its audience.
        self.edit(Message::plain(Reply::private().line("The answer follows."))).await?;
        self.follow_up(&message).await?;
        self.announce(&message).await;
        // The answer has been given, whether or not the placeholder goes.
        let delete = || self.api.http.delete_original_interaction_response(&self.address.token);
        let _ = self.api.unlimited(Effort::default(), delete).await;
        Ok(())
    }

    /// [`Self::replace`], after [`Self::defer`].
    pub async fn replace_late(&self, promised: Audience, message: Message) -> Result {
        if self.may_replace_with(&message) {
            self.edit(message).await
        } else {
            self.answer_late(promised, message).await
        }
    }

    fn may_replace_with(&self, message: &Message) -> bool {
        self.source == Some(Audience::Private) || self.source == Some(message.audience())
    }

    async fn edit(&self, message: Message) -> Result {
        let edit = message.into_edit();
        let request = || edit.as_late_edit().execute(&self.api.http, &self.address.token);
        delivered(self.api.unlimited(self.while_token_lives(&edit), request).await)?;
        self.follow_edit(&edit).await;
        Ok(())
    }

    /// The turn has moved whether or not its ping gets through.
    async fn follow_edit(&self, edit: &Message) {
        if let Some(ping) = edit.ping.map(Message::of_ping)
            && let Err(error) = self.follow_up(&ping).await
        {
            tracing::warn!(%error, "a turn's ping was lost");
        }
        self.announce(edit).await;
    }

    /// Posts the notice of an answer that has been given.
    async fn announce(&self, answer: &Message) {
        if let Some(notice) = &answer.notice
            && let Err(error) = self.follow_up(notice).await
        {
            tracing::warn!(%error, "a notice to the channel was lost");
        }
    }

    async fn follow_up(&self, message: &Message) -> Result {
        let request =
            || message.as_follow_up().execute(&self.api.http, (None, &self.address.token));
        delivered(self.api.unlimited(self.while_token_lives(message), request).await)
    }

    fn while_token_lives(&self, message: &Message) -> Effort {
        let until = Some(self.received + TOKEN_LIFE);
        Effort { until, bytes: message.upload_size(), ..Effort::default() }
    }

    async fn acknowledge(&self, response: Response, bytes: usize) -> Result {
        const ALREADY_ACKNOWLEDGED: isize = 40_060;

        let Address { id, token } = self.address;
        let request = || response.clone().execute(&self.api.http, (*id, token));
        match self.api.unlimited(Effort { bytes, ..Effort::default() }, request).await {
            // An attempt that seemed to fail had got through.
            Err(ApiError::Refused { code: ALREADY_ACKNOWLEDGED, .. }) => Ok(()),
            outcome => outcome,
        }
    }
}
