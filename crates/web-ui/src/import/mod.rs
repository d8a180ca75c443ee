//! The Import page.
//!
//! The server keeps nothing between a preview and its approval but the uploaded file. The form
//! carries the options and the preview's fingerprint, and the import is applied only if it still
//! comes out the same.

mod form;
mod pages;
mod view;

pub use pages::routes;
