//! Why a run ended early.

use crate::error::Error;
use crate::model::failure::Failure;

pub enum Halt {
    /// By the user, or because the server is shutting down.
    Stopped,
    /// With what to tell the user.
    Failed(String),
    /// The model is going in circles. With what to tell the user.
    Stuck(String),
    Storage(Error),
}

impl Halt {
    pub fn cut_off() -> Self {
        Failure::cut_off().into()
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Storage(error)
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure.message)
    }
}
