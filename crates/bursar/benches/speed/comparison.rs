//! A line of the table that compares Bursar with its peer.

use crate::table::{figure, print_row};

/// A figure of ours, and the peer's if one was recorded.
pub struct Measured<'a> {
    work: &'a str,
    unit: &'a str,
    ours: f64,
    peer: Option<f64>,
}

pub fn measured<'a>(work: &'a str, unit: &'a str, ours: f64) -> Measured<'a> {
    Measured {
        work,
        unit,
        ours,
        peer: None,
    }
}

impl Measured<'_> {
    pub fn peer(mut self, peer: f64) -> Self {
        self.peer = Some(peer);
        self
    }

    /// Less is better, unless the target is above the peer's figure.
    pub fn print_with_target(self, target: f64) {
        let ours = self.ours;
        let more_is_better = self.peer.is_some_and(|peer| target > peer);
        let is_met = if more_is_better {
            ours >= target
        } else {
            ours <= target
        };
        let verdict = if is_met { "met" } else { "**missed**" };
        let peer = match self.peer {
            Some(peer) => peer.to_string(),
            None => "n/a".to_owned(),
        };
        let better_by = match self.peer {
            Some(peer) if more_is_better => format!("{}×", figure(ours / peer)),
            Some(peer) => format!("{}×", figure(peer / ours)),
            None => String::new(),
        };
        print_row(&[
            &format!("{}, {}", self.work, self.unit),
            &peer,
            &figure(ours),
            &better_by,
            &format!("{target}, {verdict}"),
        ]);
    }
}
