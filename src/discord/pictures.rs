//! Drawing a reply's chart, or finding it drawn.

use std::sync::LazyLock;

use quick_cache::sync::Cache;

use crate::app::{Call, Error, Result};
use crate::chart::Chart;

/// Enough for every face of a d20 with each usual bonus, in about 2 MB.
const MAX_KEPT: usize = 512;

/// The latest rolls' strips, by their JSON. No other chart is small, or likely to come again.
static STRIPS: LazyLock<Cache<String, Picture>> = LazyLock::new(|| Cache::new(MAX_KEPT));

#[derive(Clone)]
pub struct Picture {
    pub png: Vec<u8>,
    pub alt_text: String,
}

pub async fn of(chart: Chart, call: &Call) -> Result<Picture> {
    let key = match chart {
        Chart::Strip(_) => serde_json::to_string(&chart).ok(),
        _ => None,
    };
    if let Some(picture) = key.as_ref().and_then(|key| STRIPS.get(key)) {
        return Ok(picture);
    }
    let draw = move || {
        Ok::<_, Error>(Picture {
            png: chart.png()?.into_boxed_slice().into(),
            alt_text: chart.alt_text(),
        })
    };
    let picture = call.compute(draw).await??;
    if let Some(key) = key {
        STRIPS.insert(key, picture.clone());
    }
    Ok(picture)
}
