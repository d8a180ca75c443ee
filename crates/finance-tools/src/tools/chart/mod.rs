//! `render_chart`. Its rows go into an artifact for the user, and never to the model.

mod artifact;
mod format;
mod tool;

pub use artifact::ChartArtifact;
pub use format::number_format;
pub(crate) use tool::RenderChart;
