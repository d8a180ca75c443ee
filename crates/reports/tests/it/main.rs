mod analysis;
mod export;
mod insights;
mod queries;
mod recurring;
mod support;
