//! Where the parts of a reply go: standard output, standard error and the chart's file.

use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::path::Path;

use serde_json::json;

use super::Failure;
use super::cli::Common;
use super::render::{self, Ink};
use crate::app::reply::{Block, Reply, escaped};

pub fn show(reply: &Reply, common: &Common) -> Result<(), Failure> {
    // The result comes first: a card already drawn must be shown even if the chart cannot be.
    if common.json {
        print(format!("{}\n", escaped(&json(reply).map_err(Failure::other)?)).as_bytes())?;
    } else if let Some(file) = &reply.file {
        if stdout().is_terminal() {
            print(escaped(&String::from_utf8_lossy(&file.bytes).replace("\r\n", "\n")).as_bytes())?
        } else {
            print(&file.bytes)?
        }
        // A pipeline wants no title beside the file, and losing the remarks is no failure.
        let blocks = reply.blocks.iter().filter(|block| !matches!(block, Block::Title(_))).cloned();
        let remarks = Reply { blocks: blocks.collect(), ..Reply::default() };
        let _ = stderr().write_all(render::text(&remarks, Ink::suited_to(&stderr())).as_bytes());
    } else {
        print(render::text(reply, Ink::suited_to(&stdout())).as_bytes())?;
    }

    let default = (!common.json).then_some(Path::new("oddtome.png"));
    if let (Some(chart), Some(path)) = (&reply.chart, common.chart.as_deref().or(default)) {
        std::fs::write(path, chart.png().map_err(Failure::other)?).map_err(|error| {
            Failure::other(format!(
                "the graph cannot be written to {}: {error}",
                render::path(path)
            ))
        })?;
        if !common.json {
            print(format!("Graph: {}\n", render::path(path)).as_bytes())?;
        }
    }
    Ok(())
}

fn json(reply: &Reply) -> serde_json::Result<String> {
    match &reply.json {
        Some(result) => result(),
        None => serde_json::to_string(&json!({ "text": render::text(reply, Ink::None) })),
    }
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut out = stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::other(format!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}
