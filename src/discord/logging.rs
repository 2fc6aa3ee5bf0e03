//! Logs on standard error: text for a person at a terminal, JSON lines for anything else.

use std::io::{IsTerminal, stderr};

use tracing::Metadata;
use tracing_subscriber::filter::{LevelFilter, filter_fn};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

/// `directives` is the value of `RUST_LOG`.
pub fn start(directives: &str) {
    let wanted = EnvFilter::builder()
        .with_default_directive(LevelFilter::INFO.into())
        .parse_lossy(directives);
    let layer = fmt::layer().with_writer(stderr).log_internal_errors(false);
    let layer = if stderr().is_terminal() {
        layer.boxed()
    } else {
        layer.json().flatten_event(true).with_span_list(false).boxed()
    };
    tracing_subscriber::registry().with(wanted).with(filter_fn(is_safe)).with(layer).init();

    // The usual hook prints the panic's message, which may quote a person's text.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "panicked");
    }));
}

/// Our dependencies log whole payloads, with tokens and people's text in them, some even as
/// warnings. So no `RUST_LOG` lets them through.
fn is_safe(metadata: &Metadata<'_>) -> bool {
    metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
}
