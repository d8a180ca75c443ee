mod analysis;
mod coverage;
mod export;
mod insights;
mod limits;
mod queries;
mod recurring;
mod support;
