//! A request for approval: all that is kept of a gated call until the user decides.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use store::random_id;

use crate::approval::card::Proposal;

pub struct Request {
    pub id: String,
    pub call: GatedCall,
    pub proposal: Proposal,
}

impl Request {
    pub fn new(call: GatedCall, proposal: Proposal) -> Self {
        Self {
            id: random_id::<8>(),
            call,
            proposal,
        }
    }
}

/// Enough of a call to find its tool and preview it again. It is stored as JSON.
#[derive(Clone, Serialize, Deserialize)]
pub struct GatedCall {
    /// The call's position in its reply.
    pub index: usize,
    pub tool: String,
    pub arguments: Map<String, Value>,
    /// The day of the call, so that "yesterday" means the same when it is approved.
    pub today: Date,
    /// `None` for one of the host's own tools.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bundled_in: Option<SkillVersion>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SkillVersion {
    pub name: String,
    pub hash: String,
}
