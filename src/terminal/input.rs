//! Text and files from the person at the terminal: by name, through a pipe or from their editor.

use std::fs;
use std::io::{self, IsTerminal, Read, stdin};
use std::path::Path;
use std::process::Command;

use super::{Failure, render};
use crate::app::Error;
use crate::app::reply::File;
use crate::base::words::grouped;
use crate::import::check_size;
use crate::table::limits::MAX_FILE_BYTES;

/// `-` is standard input.
pub fn file(path: &Path) -> Result<File, Failure> {
    if path == Path::new("-") {
        return read(stdin(), "The file").map(File::unnamed);
    }
    let shown = render::path(path);
    let file = fs::File::open(path).map_err(|error| unreadable(&shown, &error))?;
    check_size(file.metadata().map_or(0, |it| it.len())).map_err(Error::input)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(File { name, bytes: read(file, &shown)? })
}

/// Standard input, unless that is a keyboard.
pub fn piped() -> Result<Option<File>, Failure> {
    (!stdin().is_terminal()).then(|| file(Path::new("-"))).transpose()
}

/// Stops one byte past the limit, since a pipe or a device may never end.
fn read(input: impl Read, name: &str) -> Result<Vec<u8>, Failure> {
    let mut input = input.take(MAX_FILE_BYTES as u64 + 1);
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > MAX_FILE_BYTES {
        let limit = grouped(MAX_FILE_BYTES);
        let cause =
            format!("A file may have 8 MiB ({limit} bytes), and this input has more. Split it.");
        return Err(Failure::BadInput(cause));
    }
    Ok(bytes)
}

fn unreadable(name: &str, error: &io::Error) -> Failure {
    Failure::BadInput(format!("{name} cannot be read: {error}."))
}

/// Lets the person edit a form's text, and submits it. If that fails, their text is kept.
pub fn edit<T>(
    text: &str,
    submit: impl FnOnce(Vec<u8>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let draft = tempfile::Builder::new().prefix("oddtome-").suffix(".txt").tempfile();
    let mut draft = draft.map_err(Failure::other)?.into_temp_path();
    let lines: String = text.lines().flat_map(|line| [line, "\n"]).collect();
    fs::write(&draft, lines).map_err(Failure::other)?;
    run_editor(&draft).map_err(|error| Failure::other(format!("nothing was saved: {error}")))?;
    submit(file(&draft)?.bytes).map_err(|mut failure| {
        draft.disable_cleanup(true);
        let (Failure::BadInput(message) | Failure::Other(message)) = &mut failure;
        *message = format!("{}\nYour text is in {}.", message.trim_end(), render::path(&draft));
        failure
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
    if !status.success() {
        return Err(io::Error::other(format!("the editor ended with {status}")));
    }
    Ok(())
}
