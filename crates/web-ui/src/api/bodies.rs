//! The bodies that several routes share.

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Created {
    pub id: String,
}

/// A file's content, as it is.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct Bytes(());
