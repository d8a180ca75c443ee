//! The user's rules for imported rows.

use super::row::{Row, row};
use crate::error::Result;
use crate::ids::{CategoryId, RuleId};
use crate::invalid;
use crate::text::{MAX_LABEL_CHARS, check_label, check_required, fold};

row! {
    /// Files or renames imported rows whose bank text contains `pattern`, in any letter case.
    pub struct Rule in rules {
        pub id: RuleId,
        pub pattern: String,
        pub category_id: Option<CategoryId>,
        pub payee: Option<String>,
    }
}

impl Row for Rule {
    const NOUN: &str = "rule";
    const PLURAL: &str = "rules";

    fn check(&self) -> Result<()> {
        if self.category_id.is_none() && self.payee.is_none() {
            return Err(invalid!("A rule needs a category, a payee name or both."));
        }
        check_label("A payee", self.payee.as_deref())?;
        check_required("A rule's text", &self.pattern, MAX_LABEL_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.pattern))
    }
}
