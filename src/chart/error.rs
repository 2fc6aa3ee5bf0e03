//! What can go wrong with a picture.

/// A failure to draw, which is always a fault of ours and never of the input.
#[derive(Debug, thiserror::Error)]
pub enum ChartError {
    #[error("drawing failed: {0}")]
    Drawing(#[from] plotters::drawing::DrawingAreaErrorKind<std::convert::Infallible>),
    #[error("encoding failed: {0}")]
    Encoding(#[from] png::EncodingError),
}
