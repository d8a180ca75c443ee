//! Colours. Every element takes its own from a `color` attribute with a class beside it, so that
//! the stylesheet can recolour fills and strokes with one rule.

/// Every pair differs in simulated protanopia, deuteranopia and tritanopia, as in `chart.css`.
pub const PALETTE: [&str; 8] = [
    "#1f6f5c", "#e69f00", "#56b4e9", "#c8500a", "#4b3fa8", "#dd9ec0", "#889f88", "#64214f",
];
pub const SURFACE: &str = "#ffffff";

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Ink {
    Text,
    Muted,
    Grid,
    Axis,
    Surface,
    Series(usize),
}

impl Ink {
    pub fn colour(self) -> &'static str {
        match self {
            Ink::Text => "#1c2321",
            Ink::Muted => "#5a6561",
            Ink::Grid => "#e6eae8",
            Ink::Axis => "#929c98",
            Ink::Surface => SURFACE,
            Ink::Series(index) => PALETTE[index],
        }
    }

    pub fn class(self) -> String {
        match self {
            Ink::Series(index) => format!("chart-s{}", index + 1),
            other => format!("chart-{other}"),
        }
    }

    /// The `class` and `color` attributes.
    pub fn attributes(self) -> String {
        format!(r#"class="{}" color="{}""#, self.class(), self.colour())
    }
}
