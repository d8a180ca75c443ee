mod analysis;
mod insights;
mod queries;
mod recurring;
mod support;
