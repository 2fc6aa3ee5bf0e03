//! The slash commands. Each is a short function whose doc comment is what Discord shows.

mod general;

use serenity::all::{CreateCommand, InstallationContext, InteractionContext};

use super::{Bot, Never};

pub fn all() -> Vec<poise::Command<Bot, Never>> {
    vec![general::settings(), general::help()]
}

/// What is registered with Discord. `is_personal` offers the commands to people who install the
/// app on their account, as well as to servers.
pub fn schema(is_personal: bool) -> Vec<CreateCommand> {
    let mut installs = vec![InstallationContext::Guild];
    let mut places = vec![InteractionContext::Guild, InteractionContext::BotDm];
    if is_personal {
        installs.push(InstallationContext::User);
        places.push(InteractionContext::PrivateChannel);
    }
    let mut commands = all();
    for command in &mut commands {
        command.install_context = Some(installs.clone());
        command.interaction_context = Some(places.clone());
    }
    poise::builtins::create_application_commands(&commands)
}
