//! Runs a command for an interaction and sees that it is answered in time, whatever happens.

use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use reqwest::StatusCode;
use tracing::Instrument;

use super::bot::Bot;
use super::buttons;
use super::exchange::Exchange;
use super::message::Message;
use super::metrics::Ending;
use super::post::Post;
use super::retry::RestError;
use crate::command::{BoxFuture, Call, Error, Result, Ticket};
use crate::reply::{Action, Audience, Button, Delivery, Form, Pressers};

/// Half of Discord's 3 seconds, which leaves the rest for the network and a retry.
pub const PATIENCE: Duration = Duration::from_millis(1_500);

const REFUSED: &str = "Discord refused my reply; this server's AutoMod may have blocked it. \
                       If the command changed something, that change stands.";

/// Runs `work` once and tells whether its outcome was delivered. Only the delivery is ever retried.
pub async fn conduct(
    name: &'static str,
    bot: &Bot,
    exchange: &Exchange<'_>,
    call: &Call,
    work: BoxFuture<'_, Result<Post>>,
) -> bool {
    let span = tracing::info_span!("interaction", command = name, id = exchange.address.id.get());
    let start = Instant::now();
    let (ticket, work) = match bot.commands.try_enter(&call.caller) {
        Ok(ticket) => (Some(ticket), work),
        Err(busy) => (None, async { Err(busy) }.boxed()),
    };
    let ending = OnceLock::new();
    let work = work.inspect(|outcome| _ = ending.set(Ending::of(outcome))).boxed();
    let outcome = deliver(exchange, call, work, ticket).instrument(span.clone()).await;
    // Work that panicked has no ending.
    let ending =
        outcome.as_ref().map_or(Ending::Lost, |()| *ending.get().unwrap_or(&Ending::Failed));
    bot.metrics.count(name, ending, start.elapsed());
    let milliseconds = start.elapsed().as_millis() as u64;
    match &outcome {
        Ok(()) => tracing::info!(parent: &span, milliseconds, "answered"),
        Err(error) => tracing::error!(parent: &span, milliseconds, %error, "the answer was lost"),
    }
    outcome.is_ok()
}

enum Answer {
    New(Message),
    Replacement(Message),
    Form(String, Box<Form>),
}

async fn deliver(
    exchange: &Exchange<'_>,
    call: &Call,
    work: BoxFuture<'_, Result<Post>>,
    ticket: Option<Ticket>,
) -> std::result::Result<(), RestError> {
    let mut answer = async {
        let answer = answer_of(call, work).await;
        let is_large = matches!(&answer, Answer::New(message) if message.is_large());
        // Discord's slowness is not the person's doing, but a large file is, and takes memory.
        (answer, is_large, ticket.filter(|_| is_large))
    }
    .boxed();
    tokio::select! {
        biased;
        () = call.promised() => {}
        ready = &mut answer => match ready {
            (answer, false, _) => return at_once(exchange, answer).await,
            large => answer = async { large }.boxed(),
        },
        () = tokio::time::sleep(PATIENCE) => {}
    }
    let promised = call.expected();
    let (deferred, (answer, _, _ticket)) = tokio::join!(exchange.defer(promised), answer);
    deferred?;
    let message = match answer {
        Answer::New(message) | Answer::Replacement(message) => message,
        Answer::Form(..) => {
            Message::notice("I was too busy to open the form. Please try again.", promised)
        }
    };
    let outcome = exchange.answer_late(promised, message).await;
    if is_refusal(&outcome) {
        exchange.answer_late(promised, Message::notice(REFUSED, promised)).await?;
    }
    outcome
}

async fn at_once(exchange: &Exchange<'_>, answer: Answer) -> std::result::Result<(), RestError> {
    let outcome = match answer {
        Answer::New(message) => exchange.answer(message).await,
        Answer::Replacement(message) => exchange.replace(message).await,
        Answer::Form(id, form) => exchange.open_form(id, &form).await,
    };
    if is_refusal(&outcome) {
        exchange.answer(Message::notice(REFUSED, Audience::Private)).await?;
    }
    outcome
}

/// Whether it was the message that Discord would not have, so that a plainer one may do.
fn is_refusal(outcome: &std::result::Result<(), RestError>) -> bool {
    let status = outcome.as_ref().err().and_then(RestError::status);
    matches!(status, Some(StatusCode::BAD_REQUEST | StatusCode::PAYLOAD_TOO_LARGE))
}

async fn answer_of(call: &Call, work: BoxFuture<'_, Result<Post>>) -> Answer {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    if let Ok(Ok(post)) = &outcome {
        // Its graph and buttons may yet be held up.
        call.expect(post.audience);
    }
    let error = match outcome.unwrap_or_else(|_| Err(Error::internal("a command panicked"))) {
        Ok(mut post) => match std::mem::take(&mut post.delivery) {
            Delivery::NewMessage => return Answer::New(Message::prepare(post, call).await),
            Delivery::Replace => return Answer::Replacement(Message::prepare(post, call).await),
            Delivery::Form(form) => match form_id(call, &form).await {
                Ok(id) => return Answer::Form(id, form),
                Err(error) => error,
            },
        },
        Err(error) => error,
    };
    log(&error);
    Answer::New(Message::prepare(error.into_reply().into(), call).await)
}

async fn form_id(call: &Call, form: &Form) -> Result<String> {
    let submit = Button::new("Submit", Action::Run(form.request.clone())).only_for(Pressers::Owner);
    Ok(buttons::issue(call, &[submit.into()]).await?.concat())
}

pub fn log(error: &Error) {
    match error {
        Error::Refused(_) => tracing::debug!("refused"),
        Error::PersonBusy | Error::BotBusy | Error::Overtaken => tracing::warn!(%error, "busy"),
        Error::Unreadable | Error::Store(_) | Error::Internal(_) => {
            tracing::error!(%error, "failed")
        }
    }
}
