mod bundled;
mod changes;
mod charts;
mod edits;
mod queries;
mod skills;
mod support;
