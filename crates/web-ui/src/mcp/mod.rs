//! Bursar as an MCP server: the chat's tools and gate, with skills as prompts.

mod client_config;
mod http;
mod instructions;
mod server;

pub use client_config::ClientConfigs;
pub use http::routes;
pub use server::McpServer;
