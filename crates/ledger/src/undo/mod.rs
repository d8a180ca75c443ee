//! Undo and redo: applying a change's inverse, less whatever later changes still need.

mod conflict;
mod handover;
mod posted;
mod redo;
mod reverse;
mod sparing;
