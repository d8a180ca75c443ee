//! How a chart should look.

use crate::NumberFormat;

/// Dark colours and hover emphasis, for the stylesheet of a page that inlines charts.
pub const CSS: &str = include_str!("chart.css");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Size {
    /// 720 px.
    #[default]
    Wide,
    /// 360 px with the same text size, for phones and dashboard cards.
    Narrow,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Style {
    pub format: NumberFormat,
    pub size: Size,
    /// Draw the title. Screen readers get it either way.
    pub show_title: bool,
    /// Embed [`CSS`] and a background, for a file that is opened on its own.
    pub standalone: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            format: NumberFormat::default(),
            size: Size::Wide,
            show_title: true,
            standalone: false,
        }
    }
}
