//! Why a request to Discord failed, in words that are safe to log.

use serenity::all::{ErrorResponse, HttpError, StatusCode};

/// serenity's own errors hold the URL, and so an interaction's token.
#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("Discord answered {status} (code {code}: {message})")]
    Refused { status: StatusCode, code: isize, message: String },
    #[error("Discord could not be reached: {0}")]
    Unreachable(String),
    #[error("Discord took the request, and its answer could not be read")]
    Unreadable,
    #[error("the request could not be made: {0}")]
    Unsendable(String),
}

impl ApiError {
    pub fn status(&self) -> Option<StatusCode> {
        if let Self::Refused { status, .. } = self { Some(*status) } else { None }
    }

    /// Whether the same request might work later.
    pub fn may_pass(&self) -> bool {
        match self {
            Self::Refused { status, .. } => {
                *status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error()
            }
            Self::Unreachable(_) => true,
            Self::Unreadable | Self::Unsendable(_) => false,
        }
    }

    /// Whether it was the message that would not do, so that a plainer one may.
    pub fn is_about_content(&self) -> bool {
        matches!(self, Self::Unsendable(_))
            || matches!(
                self.status(),
                Some(StatusCode::BAD_REQUEST | StatusCode::PAYLOAD_TOO_LARGE)
            )
    }
}

impl From<serenity::Error> for ApiError {
    fn from(error: serenity::Error) -> Self {
        match error {
            serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) => response.into(),
            serenity::Error::Http(HttpError::Request(error)) => error.into(),
            serenity::Error::Json(_) => Self::Unreadable,
            other => Self::Unsendable(other.to_string()),
        }
    }
}

impl From<ErrorResponse> for ApiError {
    fn from(ErrorResponse { status_code, error, .. }: ErrorResponse) -> Self {
        // Below 0, serenity could not read the body, and the message is its parser's.
        let said = if error.code < 0 { "no cause given".to_owned() } else { error.message };
        // A field's own message may quote what a person typed.
        let fields = error.errors.iter().map(|field| format!("; {}: {}", field.path, field.code));
        let message = said + &fields.collect::<String>();
        Self::Refused { status: status_code, code: error.code.max(0), message }
    }
}

impl From<reqwest::Error> for ApiError {
    fn from(error: reqwest::Error) -> Self {
        let is_ours = error.is_builder();
        let cause = root_cause(&error.without_url());
        if is_ours { Self::Unsendable(cause) } else { Self::Unreachable(cause) }
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
