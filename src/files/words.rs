//! Numbers and lists, as messages give them.

/// Such as "1 trap" or "3 traps".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as "a, b and 3 more".
pub fn listed(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let (shown, others) = (Vec::from_iter(items.by_ref().take(most)).join(", "), items.count());
    if others == 0 { shown } else { format!("{shown} and {others} more") }
}
