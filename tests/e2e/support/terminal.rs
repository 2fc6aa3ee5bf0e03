//! Runs the binary as someone at a terminal would, in a folder of its own.

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

use crate::standin::Folder;

pub struct Terminal(pub Folder);

/// `oddtome` in `folder` with a bare environment, given a line as a shell would split it.
pub fn oddtome(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddtome"));
    command.current_dir(folder).env_clear().args(shlex::split(line).expect("quotes are closed"));
    command
}

impl Terminal {
    pub fn new() -> Self {
        Self(Folder::new())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        oddtome(self.0.path(), line)
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.command(line).assert().success().get_output().stdout).into()
    }

    /// [`Self::run`] for a whole shell line, with its pipes and redirections.
    #[track_caller]
    pub fn run_in_shell(&self, line: &str) -> String {
        let script = format!("oddtome() {{ \"$ODDTOME\" \"$@\"; }}\n{line}");
        let mut shell = Command::new("/bin/sh");
        shell.args(["-ec", &script]).current_dir(self.0.path()).env_clear();
        let assert = shell.env("ODDTOME", env!("CARGO_BIN_EXE_oddtome")).assert().success();
        String::from_utf8_lossy(&assert.get_output().stdout).into()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("--json {line}"))).expect("the output is JSON")
    }

    /// Checks for exit status 2, and `cause` on standard error, which it returns.
    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) -> String {
        self.fails(line, 2, cause)
    }

    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, cause: &str) -> String {
        let assert = self.command(line).assert().code(status).stdout("");
        let message = String::from_utf8_lossy(&assert.get_output().stderr).into_owned();
        assert!(message.contains(cause), "no {cause:?} in:\n{message}");
        message
    }
}
