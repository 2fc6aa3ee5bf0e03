//! The `oddtome pm` commands that move whole tables: `edit`, `import`, `export` and `starter`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, stdin};
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Subcommand;

use super::choices::choices;
use super::pm::AccessChoice;
use super::{Failure, Session};
use crate::app::action::Action;
use crate::app::pm::edit::{Edit, EditTable};
use crate::app::pm::export::ExportTables;
use crate::app::pm::import::{Existing, ImportTables};
use crate::app::pm::starter::AddStarters;
use crate::app::reply::{Delivery, Form};
use crate::table::Access;
use crate::table::format::{Format, check_size};
use crate::table::limits::MAX_FILE_BYTES;
use crate::words::grouped;

#[derive(Subcommand)]
pub enum FileCommand {
    /// Rewrite a whole table in $EDITOR, or from standard input
    Edit {
        /// The table's name; it is made if it is new
        #[arg(required = true)]
        table: Vec<String>,
        /// Who may see and edit the table
        #[arg(long, ignore_case = true)]
        access: Option<AccessChoice>,
    },
    /// Read tables from a file
    Import {
        /// CSV, TSV, Markdown, plain text, Foundry JSON or Roll20; - is standard input
        file: PathBuf,
        /// The table's name [default: from the file]
        #[arg(long)]
        table: Option<String>,
        /// The column to use, by header or number
        #[arg(long)]
        column: Option<String>,
        /// What to do if the table is there already
        #[arg(long, ignore_case = true)]
        existing: Option<ExistingChoice>,
        /// Who may see and edit the table
        #[arg(long, ignore_case = true)]
        access: Option<AccessChoice>,
    },
    /// Write a table, or all of them, to standard output
    Export {
        /// The table's name, or '*' for every table
        #[arg(required = true)]
        table: Vec<String>,
        /// json keeps everything [default: csv, or json for '*']
        #[arg(long, ignore_case = true)]
        format: Option<FormatChoice>,
    },
    /// Add a few nested tables to begin with
    Starter,
}

choices!(ExistingChoice for Existing: Replace, Append);
choices!(FormatChoice for Format: Csv, Markdown, Json, Foundry);

impl FileCommand {
    pub fn run(self, session: &Session) -> Result<(), Failure> {
        match self {
            Self::Edit { table, access } => edit(session, table.join(" "), access.map(Into::into)),
            Self::Import { file, table, column, existing, access } => {
                let is_piped = file == Path::new("-");
                let bytes = if is_piped { read_within_limit(stdin())? } else { read_file(&file)? };
                let file_name = file.file_name().filter(|_| !is_piped);
                let file_name = file_name.map(|name| name.to_string_lossy().into_owned());
                let (existing, access) = (existing.map(Into::into), access.map(Into::into));
                session.run(ImportTables { file_name, bytes, table, column, existing, access })
            }
            Self::Export { table, format } => {
                session.run(ExportTables { table: table.join(" "), format: format.map(Into::into) })
            }
            Self::Starter => session.run(AddStarters),
        }
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    let unreadable =
        |error| Failure::BadInput(format!("{} cannot be read: {error}.", path.display()));
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(size).map_err(|error| Failure::BadInput(error.to_string()))?;
    read_within_limit(file)
}

/// Stops one byte past the limit, since a pipe or a device may never end.
fn read_within_limit(input: impl Read) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let unreadable = |error| Failure::BadInput(format!("The file cannot be read: {error}."));
    input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > MAX_FILE_BYTES {
        let limit = grouped(MAX_FILE_BYTES);
        return Err(Failure::BadInput(format!(
            "A file may have 8 MiB ({limit} bytes), and this input has more. Split it."
        )));
    }
    Ok(bytes)
}

fn edit(session: &Session, table: String, access: Option<Access>) -> Result<(), Failure> {
    if !stdin().is_terminal() {
        return session.run(Edit::unseen(&table, access)?.with_text(read_within_limit(stdin())?));
    }
    let Delivery::Form(form) = session.reply_to(EditTable { table, access })?.delivery else {
        return Err(Failure::other("the table's text could not be fetched"));
    };
    let Form { text, action: Action::SaveTable(edit), .. } = *form else {
        return Err(Failure::other("the table's form has no way to be saved"));
    };

    let draft = tempfile::Builder::new().prefix("oddtome-").suffix(".txt").tempfile();
    let mut draft = draft.map_err(Failure::other)?.into_temp_path();
    fs::write(&draft, text).map_err(Failure::other)?;
    run_editor(&draft).map_err(|error| Failure::other(format!("nothing was saved: {error}")))?;
    session.run(edit.with_text(read_file(&draft)?)).map_err(|failure| {
        draft.disable_cleanup(true);
        let kept = |message: String| {
            format!("{}\nYour text is in {}.", message.trim_end(), draft.display())
        };
        match failure {
            Failure::BadInput(message) => Failure::BadInput(kept(message)),
            Failure::Other(message) => Failure::Other(kept(message)),
        }
    })
}

/// Runs `$VISUAL` or `$EDITOR`, which may have arguments of its own, as `code --wait` has.
fn run_editor(file: &Path) -> io::Result<()> {
    let set = |name| std::env::var(name).ok().filter(|editor: &String| !editor.trim().is_empty());
    let editor = set("VISUAL").or_else(|| set("EDITOR"));
    let status = if cfg!(windows) {
        Command::new(editor.as_deref().unwrap_or("notepad")).arg(file).status()?
    } else {
        let script = format!("{} \"$1\"", editor.as_deref().unwrap_or("vi"));
        Command::new("/bin/sh").args(["-c", &script, "editor"]).arg(file).status()?
    };
    status
        .success()
        .then_some(())
        .ok_or_else(|| io::Error::other(format!("the editor ended with {status}")))
}
