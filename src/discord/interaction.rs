//! An interaction, who it is from, and whose tables it may reach.
//!
//! Only what is needed is read. serenity's types refuse a whole payload for one odd field, such as
//! an avatar's decoration.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serenity::all::{ApplicationId, GuildId, InteractionId, MessageFlags, Permissions};

use crate::command::{Caller, Limits};
use crate::ids::{ChannelId, Realm, RoleId, UserId};
use crate::reply::Audience;

/// All that it takes to answer.
#[derive(Deserialize)]
pub struct Address {
    pub id: InteractionId,
    pub application_id: ApplicationId,
    pub token: String,
    #[serde(rename = "type")]
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(from = "u8")]
pub enum Kind {
    Command,
    Press,
    Autocomplete,
    Form,
    Unknown,
}

impl From<u8> for Kind {
    fn from(number: u8) -> Self {
        match number {
            2 => Self::Command,
            3 => Self::Press,
            4 => Self::Autocomplete,
            5 => Self::Form,
            _ => Self::Unknown,
        }
    }
}

#[derive(Deserialize)]
pub struct Interaction {
    pub data: Data,
    guild_id: Option<GuildId>,
    channel_id: Option<serenity::all::ChannelId>,
    channel: Option<Channel>,
    member: Option<Member>,
    user: Option<User>,
    authorizing_integration_owners: Option<Owners>,
    /// The one whose button was pressed.
    message: Option<Source>,
}

/// A command, an option, or a button or form with its fields.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Data {
    pub name: String,
    pub options: Vec<Data>,
    pub value: Value,
    pub focused: bool,
    pub resolved: Value,
    pub custom_id: String,
    pub components: Vec<Data>,
}

#[derive(Deserialize)]
struct Channel {
    id: Option<serenity::all::ChannelId>,
}

#[derive(Deserialize)]
struct Member {
    user: User,
    nick: Option<String>,
    #[serde(default)]
    roles: Vec<serenity::all::RoleId>,
    #[serde(default)]
    permissions: Permissions,
}

#[derive(Deserialize)]
pub struct User {
    pub id: serenity::all::UserId,
    username: Option<String>,
    global_name: Option<String>,
    #[serde(default)]
    pub bot: bool,
}

impl User {
    pub fn name(&self, nickname: Option<&String>) -> Option<String> {
        nickname.or(self.global_name.as_ref()).or(self.username.as_ref()).cloned()
    }
}

#[derive(Deserialize)]
struct Source {
    flags: Option<MessageFlags>,
    interaction_metadata: Option<Origin>,
}

#[derive(Deserialize)]
struct Origin {
    authorizing_integration_owners: Option<Owners>,
}

/// Who installed the app: a server under "0", and a person under "1".
type Owners = HashMap<String, String>;

impl Interaction {
    /// A person can bring the app to a server that never added it. There it has only their tables,
    /// and whoever else presses one of their buttons is a player at those.
    pub fn caller(&self) -> Option<Caller> {
        let member = self.member.as_ref();
        let user = member.map(|member| &member.user).or(self.user.as_ref())?;
        let (id, nickname) =
            (UserId(user.id.get()), member.and_then(|member| member.nick.as_ref()));
        let (realm, manages_realm) = match (self.installer(), self.guild_id) {
            (Some(installer), _) => (Realm::Person(installer), installer == id),
            (None, Some(server)) => {
                (Realm::Server(server.get()), self.may(Permissions::MANAGE_GUILD))
            }
            (None, None) => (Realm::Person(id), true),
        };
        Some(Caller {
            user: id,
            name: user.name(nickname),
            realm,
            channel: ChannelId(
                self.channel_id.or(self.channel.as_ref().and_then(|it| it.id)).map_or(0, u64::from),
            ),
            is_overheard: false,
            manages_realm,
            roles: member.iter().flat_map(|it| &it.roles).map(|role| RoleId(role.get())).collect(),
            limits: Limits::CHAT,
            seed: None,
            dialect: None,
        })
    }

    /// Whether Discord will show any reply to this person alone, whatever we ask.
    pub fn is_forced_private(&self) -> bool {
        let may_post = self.may(Permissions::USE_EXTERNAL_APPS | Permissions::SEND_MESSAGES);
        self.installer().is_some() && self.member.is_some() && !may_post
    }

    /// Who sees the message whose button was pressed, if one was.
    pub fn source(&self) -> Option<Audience> {
        let flags = self.message.as_ref()?.flags.unwrap_or_default();
        Some(Audience::private_if(flags.contains(MessageFlags::EPHEMERAL)))
    }

    /// The person through whose own install this came, unless a server's would have done.
    fn installer(&self) -> Option<UserId> {
        let origin = self.message.as_ref().and_then(|it| it.interaction_metadata.as_ref());
        let of_message = origin.and_then(|it| it.authorizing_integration_owners.as_ref());
        let owners = of_message.or(self.authorizing_integration_owners.as_ref())?;
        owners.get("1").filter(|_| !owners.contains_key("0"))?.parse().ok().map(UserId)
    }

    fn may(&self, wanted: Permissions) -> bool {
        let held = self.member.as_ref().map(|member| member.permissions).unwrap_or_default();
        held.contains(wanted) || held.administrator()
    }
}

impl Data {
    /// The path of a command such as `pm add`, and the options that it was given.
    pub fn command(&self) -> (String, &[Self]) {
        match &self.options[..] {
            [inner] if inner.value.is_null() => {
                let (rest, options) = inner.command();
                (format!("{} {rest}", self.name), options)
            }
            options => (self.name.clone(), options),
        }
    }

    /// What was typed in a form's one field.
    pub fn typed(&self) -> Option<&str> {
        self.value.as_str().or_else(|| self.components.iter().find_map(Self::typed))
    }
}
