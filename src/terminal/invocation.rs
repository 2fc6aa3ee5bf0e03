//! clap's commands, made from the declarations, and the request that a command line comes to.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::Value;

use super::{Failure, input};
use crate::app::reply::{File, Options, Request};
use crate::app::{Declaration, Kind, Opt, Place};
use crate::commands;

pub fn commands() -> Vec<Command> {
    commands::tree(command, |name, about, commands| {
        Command::new(name)
            .about(about)
            .subcommands(commands)
            .subcommand_required(true)
            .arg_required_else_help(true)
    })
}

fn command(declaration: &Declaration) -> Command {
    let options = declaration.options(Place::Terminal).filter(|it| it.kind != Kind::Piped);
    let last = options.clone().filter(|it| it.is_positional).last().map(|it| it.name);
    let arguments = options.flat_map(|option| {
        let positional = option.is_positional.then(|| {
            let takes_the_rest = Some(option.name) == last && option.kind == Kind::Text;
            let argument = argument(option, option.name).required(option.is_required);
            if takes_the_rest { argument.num_args(1..) } else { argument }
        });
        // An optional positional can be given by name too.
        let flag = (!option.is_required).then(|| {
            let flag =
                argument(option, &flag_name(option.name)).long(option.name.replace('_', "-"));
            if option.is_positional { flag.hide(true).conflicts_with(option.name) } else { flag }
        });
        positional.into_iter().chain(flag)
    });
    Command::new(declaration.name()).about(declaration.description).args(arguments)
}

fn flag_name(option: &str) -> String {
    format!("--{}", option.replace('_', "-"))
}

fn argument(option: &Opt, id: &str) -> Arg {
    let help = option.terminal_description.unwrap_or(option.description);
    let argument = Arg::new(id.to_owned()).help(help);
    let named = |name: &str| argument.clone().value_name(name.to_uppercase());
    match option.kind {
        Kind::Flag | Kind::Piped => argument.action(ArgAction::SetTrue),
        Kind::Switch => named("bool")
            .value_parser(value_parser!(bool))
            .num_args(0..=1)
            .default_missing_value("true"),
        Kind::Text => named(option.name),
        Kind::Count => named("count"),
        Kind::Integer => named("number").value_parser(value_parser!(i64)),
        Kind::Choice(words) => {
            named(option.name).value_parser(PossibleValuesParser::new(words)).ignore_case(true)
        }
        Kind::Role | Kind::Person => named("id").value_parser(value_parser!(u64)),
        Kind::File => named("file")
            .value_parser(value_parser!(PathBuf))
            .help(format!("{help}; - is standard input")),
        Kind::Output => named("file").value_parser(value_parser!(PathBuf)),
    }
}

/// What a command line comes to.
pub struct Invocation {
    pub request: Request,
    pub upload: Option<File>,
    /// An option that names a file for the reply's stream, and that file.
    pub output: Option<(&'static str, PathBuf)>,
}

pub fn invocation(mut matches: &ArgMatches) -> Result<Invocation, Failure> {
    let mut words = Vec::new();
    while let Some((name, inner)) = matches.subcommand() {
        words.push(name);
        matches = inner;
    }
    let request = Request { command: words.join(" "), options: Options::new() };
    let mut invocation = Invocation { request, upload: None, output: None };
    for option in commands::find(&invocation.request.command)?.options(Place::Terminal) {
        let is_in_place = option.is_positional && matches.contains_id(option.name);
        let id = if is_in_place { option.name.to_owned() } else { flag_name(option.name) };
        let path = || matches.get_one::<PathBuf>(&id);
        match option.kind {
            Kind::File => {
                invocation.upload = path().map(|path| input::file(path)).transpose()?;
                // For the command that answers a question about the file.
                let typed = path().map(|path| (option.name.into(), path.to_string_lossy().into()));
                invocation.request.options.extend(typed);
            }
            Kind::Piped => invocation.upload = input::piped()?,
            Kind::Output => invocation.output = path().map(|path| (option.name, path.clone())),
            kind => {
                if let Some(value) = value(matches, &id, kind) {
                    invocation.request.options.insert(option.name.to_owned(), value);
                }
            }
        }
    }
    Ok(invocation)
}

fn value(matches: &ArgMatches, id: &str, kind: Kind) -> Option<Value> {
    let text = || Some(matches.get_many::<String>(id)?.cloned().collect::<Vec<_>>().join(" "));
    match kind {
        Kind::Text | Kind::Count => text().map(Value::from),
        Kind::Choice(_) => text().map(|word| word.to_lowercase().into()),
        Kind::Flag => Some(matches.get_flag(id).into()),
        Kind::Switch => matches.get_one::<bool>(id).map(|&is_on| is_on.into()),
        Kind::Integer => matches.get_one::<i64>(id).map(|&number| number.into()),
        Kind::Role | Kind::Person => matches.get_one::<u64>(id).map(|&id| id.into()),
        Kind::File | Kind::Piped | Kind::Output => None,
    }
}
