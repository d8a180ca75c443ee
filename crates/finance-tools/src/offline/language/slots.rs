//! Filling in what a message says. `None` means that it is not understood, so `?` gives up on it.

/// Fails if the slot was full: two periods or two amounts are not understood.
pub fn fill_once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    if slot.is_some() {
        return None;
    }
    *slot = Some(value);
    Some(())
}

/// Fails only if the slot holds another value: "spending" and "spent" agree.
pub fn fill_or_agree<T: PartialEq>(slot: &mut Option<T>, value: T) -> Option<()> {
    if slot.as_ref() == Some(&value) {
        return Some(());
    }
    fill_once(slot, value)
}
