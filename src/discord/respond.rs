//! Runs a use case for an interaction and sees that it is answered in time, whatever happens.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serenity::all::{AutocompleteChoice, CreateAutocompleteResponse};
use serenity::futures::FutureExt;
use serenity::futures::future::BoxFuture;
use tracing::Instrument;

use super::caller::{caller, installed_in};
use super::exchange::Exchange;
use super::message::Message;
use super::rest::RestError;
use super::{Answered, Context};
use crate::app::action::{Button, Pressers};
use crate::app::reply::{Audience, Delivery, Form, Reply, on_one_line};
use crate::app::{self, Call, Error, Suggestion, UseCase, buttons};
use crate::store::Realm;
use crate::words::shortened;

/// Half of Discord's 3 seconds, which leaves the rest for the network and a retry.
const PATIENCE: Duration = Duration::from_millis(1_500);

/// serenity does not say how the app was installed when a form comes back, so the id of a form
/// opened in a person's own realm starts with this.
pub const PERSONAL_FORM: char = '~';

/// Answers a slash command.
pub async fn respond(ctx: Context<'_>, request: impl UseCase) -> Answered {
    respond_after(ctx, async { Ok(request) }).await
}

/// Answers a slash command whose request takes time to gather, as a download does.
pub async fn respond_after<U: UseCase>(
    ctx: Context<'_>,
    request: impl Future<Output = app::Result<U>> + Send,
) -> Answered {
    let call = call_for(ctx);
    let exchange = Exchange::for_command(&ctx.data().rest, ctx.interaction);
    let work =
        async { call.run(request.await.map_err(|error| error.or_example(U::example()))?).await };
    conduct(&ctx.command().qualified_name, &exchange, &call, Box::pin(work)).await;
    Ok(())
}

/// The call on whose behalf a command or its autocomplete runs.
pub fn call_for(ctx: Context<'_>) -> Call {
    let interaction = ctx.interaction;
    let server = installed_in(interaction.guild_id, &interaction.authorizing_integration_owners);
    Call::new(
        ctx.data().app.clone(),
        caller(&interaction.user, interaction.member.as_deref(), server),
    )
}

/// Answers an autocomplete, with nothing if the suggestions fail or are late.
pub async fn suggest(
    suggestions: impl Future<Output = app::Result<Vec<Suggestion>>>,
) -> CreateAutocompleteResponse {
    let suggestions = match tokio::time::timeout(PATIENCE, suggestions).await {
        Ok(outcome) => outcome.inspect_err(log).unwrap_or_default(),
        Err(_) => Vec::new(),
    };
    // A value that was cut short would run a different command from the one shown.
    let fits = |it: &Suggestion| {
        (1..=Suggestion::LONGEST).contains(&it.value.chars().count()) && !it.label.trim().is_empty()
    };
    let choice = |it: Suggestion| {
        AutocompleteChoice::new(shortened(&on_one_line(&it.label), Suggestion::LONGEST), it.value)
    };
    let choices = suggestions.into_iter().filter(fits).take(Suggestion::MOST).map(choice);
    CreateAutocompleteResponse::new().set_choices(choices.collect())
}

/// Runs `work` once and delivers its outcome. Only the delivery is ever retried.
pub async fn conduct(
    name: &str,
    exchange: &Exchange<'_>,
    call: &Call,
    work: BoxFuture<'_, app::Result<Reply>>,
) {
    let span = tracing::info_span!("interaction", command = name, id = exchange.id.get());
    let start = Instant::now();
    let outcome = deliver(exchange, call, work).instrument(span.clone()).await;
    let milliseconds = start.elapsed().as_millis() as u64;
    match outcome {
        Ok(()) => tracing::info!(parent: &span, milliseconds, "answered"),
        Err(error) => tracing::error!(parent: &span, milliseconds, %error, "the answer was lost"),
    }
}

enum Answer {
    New(Message),
    Replacement(Message),
    Form(String, Box<Form>),
}

async fn deliver(
    exchange: &Exchange<'_>,
    call: &Call,
    work: BoxFuture<'_, app::Result<Reply>>,
) -> Result<(), RestError> {
    let known_audience = OnceLock::new();
    let mut answer = pin!(answer_of(call, work, &known_audience));
    let promised = tokio::select! {
        biased;
        audience = call.turned_long() => audience,
        answer = &mut answer => return match answer {
            Answer::New(message) => exchange.answer(message).await,
            Answer::Replacement(message) => exchange.replace(message).await,
            Answer::Form(id, form) => exchange.open_form(id, &form).await,
        },
        // Slow without warning, as under a locked database. In doubt, private gives nothing away.
        () = tokio::time::sleep(PATIENCE) => *known_audience.get().unwrap_or(&Audience::Private),
    };
    let (deferred, answer) = tokio::join!(exchange.defer(promised), answer);
    deferred?;
    let message = match answer {
        Answer::New(message) | Answer::Replacement(message) => message,
        Answer::Form(..) => Message::notice("I was too busy to open the form. Please try again."),
    };
    exchange.answer_late(promised, message).await
}

/// Fills in `audience` as soon as there is a reply, whose graph and buttons may yet be held up.
async fn answer_of(
    call: &Call,
    work: BoxFuture<'_, app::Result<Reply>>,
    audience: &OnceLock<Audience>,
) -> Answer {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    if let Ok(Ok(reply)) = &outcome {
        audience.get_or_init(|| reply.audience);
    }
    let error = match outcome.unwrap_or_else(|_| Err(Error::internal("a command panicked"))) {
        Ok(mut reply) => match std::mem::take(&mut reply.delivery) {
            Delivery::NewMessage => return Answer::New(Message::prepare(reply, call).await),
            Delivery::Replace => return Answer::Replacement(Message::prepare(reply, call).await),
            Delivery::Form(form) => match form_id(call, &form).await {
                Ok(id) => return Answer::Form(id, form),
                Err(error) => error,
            },
        },
        Err(error) => error,
    };
    log(&error);
    Answer::New(Message::prepare(error.into_reply(), call).await)
}

async fn form_id(call: &Call, form: &Form) -> app::Result<String> {
    let submit = Button::new("Submit", form.action.clone()).only_for(Pressers::Owner);
    let id = buttons::issue(call, &[submit]).await?.concat();
    Ok(match call.caller.realm {
        Realm::Person(_) => format!("{PERSONAL_FORM}{id}"),
        _ => id,
    })
}

fn log(error: &Error) {
    match error {
        Error::Refused(_) => tracing::debug!("refused"),
        Error::PersonBusy | Error::BotBusy => tracing::warn!(%error, "busy"),
        Error::Store(_) | Error::Internal(_) => tracing::error!(%error, "failed"),
    }
}
