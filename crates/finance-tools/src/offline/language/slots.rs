//! Filling in what a message says. `None` means that it is not understood, so `?` gives up on it.

/// Fails if the slot was full: two periods or two amounts are not understood.
pub fn fill_once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    if slot.is_some() {
        return None;
    }
    *slot = Some(value);
    Some(())
}
