//! Bursar as an MCP server: the chat's tools and gate, with skills as prompts.

mod http;
mod instructions;
mod server;

pub use http::routes;
pub use server::McpServer;
