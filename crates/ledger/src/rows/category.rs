//! What spending and income are filed under.

use super::row::{Row, row};
use crate::error::Result;
use crate::groups::usual_group;
use crate::ids::{CategoryId, FormerNameId};
use crate::text::{MAX_NAME_CHARS, check_length, check_required, fold};

row! {
    pub struct Category in categories {
        pub id: CategoryId,
        pub name: String,
        /// The user's choice, which is empty for no group. Read it with [`Category::group`].
        pub group_name: Option<String>,
    }
}

impl Category {
    /// The group that the user chose, else the usual one for its name.
    pub fn group(&self) -> Option<&str> {
        let chosen = self.group_name.as_deref();
        let group = chosen.or_else(|| usual_group(&self.name));
        group.filter(|group| !group.is_empty())
    }
}

impl Row for Category {
    const NOUN: &str = "category";
    const PLURAL: &str = "categories";

    fn check(&self) -> Result<()> {
        check_required("A category's name", &self.name, MAX_NAME_CHARS)?;
        let group = self.group_name.as_deref().unwrap_or_default();
        check_length("A group's name", group, MAX_NAME_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.name))
    }
}

row! {
    /// What a category was called before it was renamed, merged or deleted. Imports and edits
    /// follow it, unless a category has that name again.
    pub struct FormerName in former_names {
        pub id: FormerNameId,
        pub name: String,
        /// Where its rows are now. `None` if it was deleted.
        pub category_id: Option<CategoryId>,
    }
}

impl Row for FormerName {
    const NOUN: &str = "former category name";
    const PLURAL: &str = "former category names";

    fn check(&self) -> Result<()> {
        check_required("A category's name", &self.name, MAX_NAME_CHARS)
    }

    fn unique_key(&self) -> Option<String> {
        Some(fold(&self.name))
    }
}
