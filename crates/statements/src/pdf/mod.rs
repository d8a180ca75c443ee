//! PDF statements. No bank is known by name: the table is rebuilt from where the words stand, and the
//! statement's own figures choose between the ways to read it.
//!
//! | Step | Where |
//! |---|---|
//! | Each line's words become dates, amounts and text | `amount`, `scan`, `line` |
//! | The lines are cut at headers, headings and totals | `header`, `sections` |
//! | A section's dates and amounts fall into columns | `columns` |
//! | What stands beside the table is moved under it, or left out | `beside` |
//! | A line with an amount, and the lines around it, make an entry | `entries`, `describe` |
//! | Other amounts are balances and totals | `figures` |
//! | Each entry gets its likeliest sign, which the figures confirm or correct | `signs`, `proof` |
//! | Where the balances cannot show that no page is missing, the page numbers are asked | `pages` |
//! | Dates get their year and order | `dates` |
//!
//! `read` takes a file through these steps, and `account` finds what it says about the account.

mod account;
mod amount;
mod beside;
mod columns;
mod dates;
mod describe;
mod entries;
mod figures;
mod header;
mod line;
mod pages;
mod proof;
mod read;
mod scan;
mod sections;
mod signs;

pub use read::read_pdf;
