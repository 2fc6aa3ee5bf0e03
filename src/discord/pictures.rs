//! Drawing a reply's chart, or finding it drawn.

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, PoisonError};

use lru::LruCache;

use crate::chart::Chart;
use crate::command::{Call, Error, Result};

/// Enough for every face of a d20 with each usual bonus, in about 2 MB.
const MAX_KEPT: NonZeroUsize = NonZeroUsize::new(512).expect("it is not 0");

/// The latest rolls' strips, by their JSON. No other chart is small, or likely to come again.
static STRIPS: LazyLock<Mutex<LruCache<String, Picture>>> =
    LazyLock::new(|| LruCache::new(MAX_KEPT).into());

#[derive(Clone)]
pub struct Picture {
    pub png: Vec<u8>,
    pub alt_text: String,
}

pub async fn of(chart: Chart, call: &Call) -> Result<Picture> {
    let strips = || STRIPS.lock().unwrap_or_else(PoisonError::into_inner);
    let key =
        matches!(chart, Chart::Strip(_)).then(|| serde_json::to_string(&chart).ok()).flatten();
    if let Some(picture) = key.as_ref().and_then(|key| strips().get(key).cloned()) {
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
        strips().put(key, picture.clone());
    }
    Ok(picture)
}
