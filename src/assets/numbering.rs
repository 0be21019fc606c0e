//! Finds the animations among names that end in numbers.

use std::collections::BTreeMap;

/// `walk_01`, `walk1` and `walk (1)` are all `walk` and 1.
pub fn split_number(name: &str) -> Option<(&str, u32)> {
    let name = name.trim_end_matches(')');
    let start = name.trim_end_matches(|last: char| last.is_ascii_digit());
    Some((start.trim_end_matches([' ', '_', '-', '.', '(']), name[start.len()..].parse().ok()?))
}

/// `run` is `run_1`, `run_2` and so on, or else the numbered names in the folder `run`, which come later.
/// Each is given with the indices of its names, in order of number.
pub fn sequences<'a>(names: &[&'a str]) -> Vec<(&'a str, Vec<usize>)> {
    let (mut namesakes, mut folders) = <(BTreeMap<_, Vec<_>>, BTreeMap<_, Vec<_>>)>::default();
    for (index, &name) in names.iter().enumerate() {
        let Some((start, number)) = split_number(name) else { continue };
        namesakes.entry(start).or_default().push((number, index));
        if let Some((folder, _)) = name.rsplit_once('/') {
            folders.entry(folder).or_default().push((number, index));
        }
    }
    let named = namesakes.into_iter().chain(folders).filter(|(name, _)| !name.is_empty() && !name.ends_with('/'));
    let in_order = |(name, mut members): (&'a str, Vec<(u32, usize)>)| {
        members.sort_unstable();
        (name, members.into_iter().map(|(_, index)| index).collect())
    };
    named.map(in_order).collect()
}
