//! What spending and income are filed under.

use super::row::{Row, row};
use crate::error::Result;
use crate::ids::CategoryId;
use crate::text::{MAX_NAME_CHARS, check_required, fold};

row! {
    pub struct Category in categories {
        pub id: CategoryId,
        pub name: String,
    }
}

impl Row for Category {
    const NOUN: &str = "category";
    const PLURAL: &str = "categories";

    fn check(&self) -> Result<()> {
        check_required("A category's name", &self.name, MAX_NAME_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.name))
    }
}
