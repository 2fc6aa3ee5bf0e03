//! The real binary as a child process.

use std::fs::{self, File};
use std::path::Path;
use std::process::ExitStatus;

use tempfile::NamedTempFile;
use tokio::process::{Child, Command};

use super::server::{Discord, PATIENCE, TOKEN};

pub struct Bot {
    process: Child,
    log: NamedTempFile,
}

impl Bot {
    /// Starts `oddtome serve` in `folder`, with its database there and nothing else in its
    /// environment, so that no real token or address can reach it.
    pub fn spawn(discord: &Discord, folder: &Path, settings: &[(&str, &str)]) -> Self {
        Self::spawn_build(env!("CARGO_BIN_EXE_oddtome"), discord, folder, settings)
    }

    /// [`Self::spawn`] for the binary at this path.
    pub fn spawn_build(
        binary: &str,
        discord: &Discord,
        folder: &Path,
        settings: &[(&str, &str)],
    ) -> Self {
        let log = NamedTempFile::new().expect("a log file can be made");
        let process = Command::new(binary)
            .arg("serve")
            .current_dir(folder)
            .env_clear()
            .env("DISCORD_TOKEN", TOKEN)
            .env("DISCORD_API_URL", format!("http://{}", discord.address))
            // Were anything sent to a real host, it would come here and count as a violation.
            .env("HTTPS_PROXY", format!("http://{}", discord.address))
            .envs(settings.iter().copied())
            .stderr(File::options().append(true).open(&log).expect("the log can be opened"))
            .kill_on_drop(true)
            .spawn()
            .expect("the binary starts");
        Self { process, log }
    }

    pub fn id(&self) -> u32 {
        self.process.id().expect("the bot is running")
    }

    /// `VmRSS` (now) or `VmHWM` (the peak so far), in millions of bytes.
    #[cfg_attr(test, allow(dead_code, reason = "only benchmarks measure"))]
    pub fn megabytes(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id()));
        let status = status.expect("/proc can be read");
        let line = status.lines().find(|line| line.starts_with(field));
        let kibibytes = line.and_then(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok());
        kibibytes.expect("the field is there") * 1_024.0 / 1e6
    }

    /// The processor time that it has used.
    #[allow(dead_code, reason = "only the load benchmark measures it")]
    pub fn cpu_ticks(&self) -> f64 {
        let stat =
            fs::read_to_string(format!("/proc/{}/stat", self.id())).expect("/proc can be read");
        stat.split(' ').skip(13).take(2).filter_map(|it| it.parse::<f64>().ok()).sum()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).expect("the log can be read")
    }

    /// Waits until the log holds `words`.
    pub async fn wait_for_log(&mut self, words: &str) {
        self.wait_for_log_times(words, 1).await;
    }

    pub async fn wait_for_log_times(&mut self, words: &str, times: usize) {
        let deadline = tokio::time::Instant::now() + PATIENCE;
        let is_there = |bot: &Self| bot.log().matches(words).count() >= times;
        while !is_there(self) {
            let is_running = matches!(self.process.try_wait(), Ok(None));
            let may_yet = is_running && tokio::time::Instant::now() < deadline;
            assert!(may_yet || is_there(self), "no {words:?} in:\n{}", self.log());
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
    }

    /// Sends a signal, such as `TERM` or `KILL`.
    pub async fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.id());
        let status = Command::new("sh").args(["-c", &script]).status().await;
        assert!(status.is_ok_and(|status| status.success()));
    }

    pub async fn exit(&mut self) -> ExitStatus {
        let exit = tokio::time::timeout(PATIENCE, self.process.wait()).await;
        exit.expect("the bot exits").expect("the bot can be waited for")
    }
}
