//! What must go right before the bot connects. Discord resets a token after 1,000 connections in
//! a day, so whatever can fail is made to fail here, where a crash loop spends none.

use std::net::SocketAddr;
use std::num::NonZeroU64;
use std::time::Duration;

use reqwest::{Method, StatusCode, Url};
use serenity::all::{
    BotGateway, CurrentApplicationInfo, GatewayError, InstallationContext, InteractionContext,
};

use super::rest::{Rest, RestError};
use super::shards::Shards;
use super::{Bot, Never, commands};
use crate::command::App;
use crate::config::{Config, ConfigError};
use crate::ids::Timestamp;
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
    Registration(RestError),
    #[error(transparent)]
    Rest(RestError),
    #[error("the gateway connection failed: {0}")]
    Gateway(Box<serenity::Error>),
    #[error("ODDTOME_HTTP_ADDR cannot be listened on: {0}")]
    Health(std::io::Error),
    #[error("the bot could not start: {0}")]
    System(#[from] std::io::Error),
}

impl From<RestError> for ServeError {
    fn from(error: RestError) -> Self {
        match error {
            RestError::Refused { status: StatusCode::UNAUTHORIZED, .. } => Self::WrongToken,
            _ => Self::Rest(error),
        }
    }
}

impl From<serenity::Error> for ServeError {
    fn from(error: serenity::Error) -> Self {
        match error {
            serenity::Error::Gateway(GatewayError::InvalidAuthentication) => Self::WrongToken,
            _ => Self::Gateway(Box::new(error)),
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
    let path = location.path().display().to_string();
    opened.await.map_err(|cause| ServeError::Database { path, cause })?;
    Ok(app)
}

/// Logs the invite link and registers the slash commands.
pub async fn register(
    rest: &Rest,
    application: &CurrentApplicationInfo,
    dev_guild: Option<NonZeroU64>,
) -> Result<(), ServeError> {
    // View channel, send messages, embed links and attach files.
    const PERMISSIONS: u32 = 1 << 10 | 1 << 11 | 1 << 14 | 1 << 15;
    let id = application.id;
    let link = format!(
        "https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands\
         &permissions={PERMISSIONS}"
    );
    tracing::info!(link, "invite the bot to a server with this link");

    let mut commands = commands::all();
    // A command that is registered in one server has no say in where it is offered.
    if dev_guild.is_none() {
        commands.iter_mut().for_each(|command| offer_everywhere(command, application));
    }
    let schema = poise::builtins::create_application_commands(&commands);
    let scope = dev_guild.map_or(String::new(), |guild| format!("/guilds/{guild}"));
    let path = format!("/applications/{id}{scope}/commands");
    rest.send(Method::PUT, &path, &schema, &[]).await.map_err(ServeError::Registration)
}

/// Offers a command in servers and DMs, and wherever people bring the app if it may be installed
/// on their accounts.
fn offer_everywhere(
    command: &mut poise::Command<Bot, Never>,
    application: &CurrentApplicationInfo,
) {
    let mut installs = vec![InstallationContext::Guild];
    let mut places = vec![InteractionContext::Guild, InteractionContext::BotDm];
    let allowed = &application.integration_types_config;
    if allowed.is_empty() || allowed.contains_key(&InstallationContext::User) {
        installs.push(InstallationContext::User);
        places.push(InteractionContext::PrivateChannel);
    }
    command.install_context = Some(installs);
    command.interaction_context = Some(places);
}

/// The gateway's address and this process's shards, once the day's connections allow them.
pub async fn find_gateway(
    rest: &Rest,
    chosen: Option<Shards>,
) -> Result<(String, Shards), ServeError> {
    /// Once fewer connections than this are left for the day, they are spread over the rest of it.
    const RESERVE: u64 = 100;

    let gateway: BotGateway = rest.get("/gateway/bot").await?;
    let shards = chosen.unwrap_or(Shards::all(gateway.shards));
    if shards.are_too_few_for(gateway.shards) {
        tracing::warn!(advised = gateway.shards, "the total in ODDTOME_SHARDS should be raised");
    }
    let limit = gateway.session_start_limit;
    let starts_left = limit.remaining / shards.count() as u64;
    if limit.remaining < RESERVE.max(shards.count() as u64) {
        let pause = Duration::from_millis(limit.reset_after / starts_left.max(1));
        let (left, seconds) = (limit.remaining, pause.as_secs());
        tracing::warn!(left, seconds, "few gateway connections are left today; waiting");
        tokio::time::sleep(pause).await;
    }
    Ok((gateway.url, shards))
}
