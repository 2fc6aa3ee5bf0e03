//! Runs a command for an interaction and sees that it is answered in time, whatever happens.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::time::{Duration, Instant};

use serenity::futures::FutureExt;
use serenity::futures::future::BoxFuture;
use tracing::Instrument;

use super::buttons;
use super::exchange::Exchange;
use super::message::Message;
use super::post::Post;
use super::rest::RestError;
use crate::command::{Call, Error, Result};
use crate::ids::Realm;
use crate::reply::{Action, Button, Delivery, Form, Pressers};

/// Half of Discord's 3 seconds, which leaves the rest for the network and a retry.
pub const PATIENCE: Duration = Duration::from_millis(1_500);

/// serenity does not say how the app was installed when a form comes back, so the id of a form
/// opened in a person's own realm starts with this.
pub const PERSONAL_FORM: char = '~';

/// Runs `work` once and delivers its outcome. Only the delivery is ever retried.
pub async fn conduct(
    name: &str,
    exchange: &Exchange<'_>,
    call: &Call,
    work: BoxFuture<'_, Result<Post>>,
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
    work: BoxFuture<'_, Result<Post>>,
) -> std::result::Result<(), RestError> {
    let mut answer = pin!(answer_of(call, work));
    tokio::select! {
        biased;
        () = call.promised() => {}
        answer = &mut answer => return match answer {
            Answer::New(message) => exchange.answer(message).await,
            Answer::Replacement(message) => exchange.replace(message).await,
            Answer::Form(id, form) => exchange.open_form(id, &form).await,
        },
        () = tokio::time::sleep(PATIENCE) => {}
    }
    let promised = call.expected();
    let (deferred, answer) = tokio::join!(exchange.defer(promised), answer);
    deferred?;
    let message = match answer {
        Answer::New(message) | Answer::Replacement(message) => message,
        Answer::Form(..) => Message::notice("I was too busy to open the form. Please try again."),
    };
    exchange.answer_late(promised, message).await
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
    let id = buttons::issue(call, &[submit.into()]).await?.concat();
    Ok(match call.caller.realm {
        Realm::Person(_) => format!("{PERSONAL_FORM}{id}"),
        _ => id,
    })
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
