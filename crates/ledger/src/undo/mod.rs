//! Undo and redo: applying a change's inverse, less whatever later changes still need.

mod handover;
mod redo;
mod reverse;
