//! What must go right before the bot connects. Discord resets a token after 1,000 connections in
//! a day, so whatever can fail is made to fail here, where a crash loop spends none.

use std::net::SocketAddr;
use std::num::NonZeroU64;

use reqwest::{StatusCode, Url};
use serenity::all::GatewayError;

use super::listening::Reading;
use super::refusal::ApiError;
use super::shards::Shards;
use crate::app::App;
use crate::base::ids::Timestamp;
use crate::config::{Config, ConfigError};
use crate::store::{Location, StoreError};

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(
        "DISCORD_TOKEN is not set. To get one:\n  \
         1. Open https://discord.com/developers/applications and choose New Application.\n  \
         2. Under Bot, choose Reset Token and copy it.\n  \
         3. Put the line DISCORD_TOKEN=<the token> in a file named .env here.\n\
         Then run oddtome serve again, and open the invite link that it logs."
    )]
    NoToken,
    #[error(
        "Discord refused DISCORD_TOKEN. Copy a new token from your application's Bot page at \
         https://discord.com/developers/applications"
    )]
    WrongToken,
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("{path}: {cause}")]
    Database { path: String, cause: StoreError },
    #[error(
        "the slash commands could not be registered: {0}. If DISCORD_DEV_GUILD is set, the bot \
         must have been invited to that server"
    )]
    Registration(ApiError),
    #[error(transparent)]
    Api(ApiError),
    #[error("Discord closed the gateway with code {0}, which no retry can mend: {1}")]
    Gateway(u16, &'static str),
    #[error(
        "Discord's gateway keeps refusing the bot, though the rest of Discord answers. Check \
         ODDTOME_SHARDS, whose total may be too low, and whether oddtome needs an upgrade"
    )]
    NeverAccepted,
    #[error("Discord gave an address for its gateway that cannot be read")]
    GatewayAddress,
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("ODDTOME_HTTP_ADDR cannot be listened on: {0}")]
    Health(std::io::Error),
    #[error("the bot could not start: {0}")]
    System(#[from] std::io::Error),
}

impl From<serenity::Error> for ServeError {
    fn from(error: serenity::Error) -> Self {
        match error {
            serenity::Error::Gateway(GatewayError::InvalidAuthentication) => {
                Self::Gateway(4_004, "Discord refused DISCORD_TOKEN")
            }
            serenity::Error::Gateway(GatewayError::InvalidGatewayIntents) => {
                Self::Gateway(4_013, "the intents are not valid")
            }
            serenity::Error::Gateway(GatewayError::DisallowedGatewayIntents) => Self::Gateway(
                4_014,
                "ODDTOME_MESSAGES=all needs the Message Content intent; switch it on under \
                 Privileged Gateway Intents on the application's Bot page at \
                 https://discord.com/developers/applications, or set ODDTOME_MESSAGES=mentions",
            ),
            other => ApiError::from(other).into(),
        }
    }
}

impl From<ApiError> for ServeError {
    fn from(error: ApiError) -> Self {
        match error.status() {
            Some(StatusCode::UNAUTHORIZED) => Self::WrongToken,
            _ => Self::Api(error),
        }
    }
}

/// The host's settings. Not `Debug`, since they hold the token.
pub struct Options {
    pub token: String,
    pub origin: String,
    pub database: Location,
    pub dev_guild: Option<NonZeroU64>,
    pub shards: Option<Shards>,
    pub health: Option<SocketAddr>,
    pub reading: Reading,
}

impl Options {
    pub fn read(config: &Config) -> Result<Self, ServeError> {
        let token = config.text("DISCORD_TOKEN").ok_or(ServeError::NoToken)?;
        let token = token.trim_start_matches("Bot ").to_owned();
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ServeError::WrongToken);
        }
        let origin: Option<Url> = config.parsed("DISCORD_API_URL", "http://127.0.0.1:3000")?;
        Ok(Self {
            token,
            origin: origin.map_or("https://discord.com".into(), String::from),
            database: config.database()?,
            dev_guild: config.parsed("DISCORD_DEV_GUILD", "a server's id, in digits")?,
            shards: config.parsed("ODDTOME_SHARDS", "0-3/16")?,
            health: config.parsed("ODDTOME_HTTP_ADDR", "127.0.0.1:8080")?,
            reading: config.parsed("ODDTOME_MESSAGES", "off, mentions or all")?.unwrap_or_default(),
        })
    }
}

/// Opens the database, having first made sure that it is sound.
pub async fn open_database(location: &Location) -> Result<App, ServeError> {
    let app = App::new(location.clone());
    let opened = async {
        location.check_integrity().await?;
        // Expiring is a write, so it also shows that the file can be written.
        app.store().await?.expire(Timestamp::now()).await
    };
    let path = location.to_string();
    opened.await.map_err(|cause| ServeError::Database { path, cause })?;
    Ok(app)
}
