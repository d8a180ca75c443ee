//! A tool-calling loop over an append-only thread log, with skills and approvals.
