//! Recognises x values as periods, places them on a true time axis and names its ticks.

mod period;
mod ticks;
mod timeline;

pub use ticks::{TimeTick, tick_choices};
pub use timeline::Timeline;
