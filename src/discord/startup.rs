//! What must go right before the bot connects. Discord resets a token after 1,000 connections in
//! a day, so whatever can fail is made to fail here, where a crash loop spends none.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::num::NonZeroU64;

use reqwest::{Method, StatusCode, Url};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serenity::all::{ApplicationId, Permissions};

use super::reading::Reading;
use super::rest::Rest;
use super::retry::RestError;
use super::schema::{self, Reach};
use super::shards::Shards;
use crate::command::App;
use crate::config::{Config, ConfigError};
use crate::ids::Timestamp;
use crate::store::{Location, Store, StoreError};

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
    Registration(RestError),
    #[error(transparent)]
    Rest(RestError),
    #[error("Discord closed the gateway with code {0}, which no retry can mend: {cause}", cause = advice_on(*.0))]
    Gateway(u16),
    #[error("Discord gave an address for its gateway that cannot be read")]
    GatewayAddress,
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("ODDTOME_HTTP_ADDR cannot be listened on: {0}")]
    Health(std::io::Error),
    #[error("the bot could not start: {0}")]
    System(#[from] std::io::Error),
}

fn advice_on(close_code: u16) -> &'static str {
    match close_code {
        4_004 => "Discord refused DISCORD_TOKEN",
        4_010 => "the shard is not valid; check ODDTOME_SHARDS",
        4_011 => "the bot is in too many servers for its shards; raise the total in ODDTOME_SHARDS",
        4_012 => "this version of the gateway is gone; upgrade oddtome",
        4_014 => {
            "ODDTOME_MESSAGES=all needs the Message Content intent; switch it on under Privileged Gateway Intents on the application's Bot page at https://discord.com/developers/applications, or set ODDTOME_MESSAGES=mentions"
        }
        _ => "the intents are not valid",
    }
}

impl From<RestError> for ServeError {
    fn from(error: RestError) -> Self {
        match error {
            RestError::Refused { status: StatusCode::UNAUTHORIZED, .. } => Self::WrongToken,
            _ => Self::Rest(error),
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

/// Only what is needed, since the rest may hold a partial server or team.
#[derive(Deserialize)]
struct Application {
    id: ApplicationId,
    integration_types_config: Option<HashMap<String, IgnoredAny>>,
    interactions_endpoint_url: Option<String>,
}

/// Logs the invite link, registers the slash commands, and returns the application's id.
pub async fn register(
    rest: &Rest,
    store: &Store,
    dev_guild: Option<NonZeroU64>,
) -> Result<u64, ServeError> {
    // To answer a message, which an interaction needs none of.
    const PERMISSIONS: u64 = Permissions::VIEW_CHANNEL
        .union(Permissions::SEND_MESSAGES)
        .union(Permissions::SEND_MESSAGES_IN_THREADS)
        .union(Permissions::EMBED_LINKS)
        .union(Permissions::ATTACH_FILES)
        .union(Permissions::READ_MESSAGE_HISTORY)
        .bits();

    let application: Application = rest.get("/oauth2/applications/@me").await?;
    let (id, dev_guild) = (application.id.get(), dev_guild.map(NonZeroU64::get));
    let link = format!(
        "https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands\
         &permissions={PERMISSIONS}"
    );
    tracing::info!(link, "invite the bot to a server with this link");
    if application.interactions_endpoint_url.is_some_and(|url| !url.is_empty()) {
        tracing::warn!(
            "the application has an Interactions Endpoint URL, so no command will reach the bot; \
             clear it on the application's General Information page"
        );
    }

    let path = |guild: Option<u64>| {
        let scope = guild.map_or(String::new(), |guild| format!("/guilds/{guild}"));
        format!("/applications/{id}{scope}/commands")
    };
    // Left there, each command would be offered twice, or with options that are out of date.
    if let Some(former) = store.claim(id).await?.filter(|&former| Some(former) != dev_guild) {
        match rest.send(Method::PUT, &path(Some(former)), &[(); 0], &[]).await {
            Err(error)
                if matches!(
                    error.status(),
                    Some(StatusCode::FORBIDDEN | StatusCode::NOT_FOUND)
                ) =>
            {
                tracing::warn!(%error, "the commands of a former DISCORD_DEV_GUILD could not be cleared");
            }
            outcome => outcome.map_err(ServeError::Registration)?,
        }
    }
    store.set_dev_guild(dev_guild).await?;
    let installs = application.integration_types_config.unwrap_or_default();
    let reach = match dev_guild {
        Some(_) => Reach::OneServer,
        None if installs.is_empty() || installs.contains_key("1") => Reach::Everywhere,
        None => Reach::ServersAndDms,
    };
    let registered = rest.send(Method::PUT, &path(dev_guild), &schema::commands(reach), &[]).await;
    registered.map(|()| id).map_err(ServeError::Registration)
}
