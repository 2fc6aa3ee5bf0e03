//! Who an interaction is from, and whose tables it may reach.

use serenity::all::{
    AuthorizingIntegrationOwner, AuthorizingIntegrationOwners, GuildId, Member, Permissions, User,
};

use crate::command::{Caller, Limits};
use crate::ids::{Realm, RoleId, UserId};

/// The server that the interaction came from, if the bot is in it. A person can also bring the
/// app to a server that never added it, and there they have only their own tables.
pub fn installed_in(
    guild: Option<GuildId>,
    owners: &AuthorizingIntegrationOwners,
) -> Option<GuildId> {
    let is_personal = |owner| matches!(owner, &AuthorizingIntegrationOwner::UserInstall(_));
    guild.filter(|_| owners.0.is_empty() || !owners.0.iter().all(is_personal))
}

pub fn caller(user: &User, member: Option<&Member>, server: Option<GuildId>) -> Caller {
    let id = UserId(user.id.get());
    let permissions = member.and_then(|member| member.permissions).unwrap_or_default();
    let nickname = member.and_then(|member| member.nick.as_deref());
    Caller {
        user: id,
        name: Some(nickname.unwrap_or(user.display_name()).to_owned()),
        realm: server.map_or(Realm::Person(id), |server| Realm::Server(server.get())),
        manages_realm: server.is_none()
            || permissions.intersects(Permissions::MANAGE_GUILD | Permissions::ADMINISTRATOR),
        roles: member
            .iter()
            .flat_map(|member| &member.roles)
            .map(|role| RoleId(role.get()))
            .collect(),
        limits: Limits::CHAT,
        seed: None,
    }
}
