mod labelled;
mod thread;
mod tracing;
