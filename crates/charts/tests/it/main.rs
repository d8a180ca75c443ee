mod drawing;
mod properties;
mod refusals;
mod support;
mod time;
