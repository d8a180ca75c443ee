//! The tools and prompt that make the agent a finance agent.

pub mod figures;
