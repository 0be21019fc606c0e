//! Finds and changes numbers in a file's text, and leaves what is round them alone.

use std::ops::Range;

use crate::files::{Source, Splice};

/// The x and the y of each point that is written within `span`, whatever stands between them.
pub fn points_in(source: &Source, span: Range<usize>) -> Vec<[Range<usize>; 2]> {
    let words = source.text[span].split(|next: char| !next.is_ascii_digit() && !"+-.eE".contains(next));
    let numbers: Vec<_> = words.filter(|word| word.parse::<f64>().is_ok()).map(|word| source.span_of(word)).collect();
    numbers.as_chunks().0.to_vec()
}

pub fn point_at(text: &str, point: &[Range<usize>; 2]) -> (f64, f64) {
    point.clone().map(|span| text[span].trim().parse().unwrap_or(0.0)).into()
}

/// A number that does not move keeps its spelling.
pub fn move_point(text: &str, point: &[Range<usize>; 2], by: (f64, f64)) -> Vec<Splice> {
    let (x, y) = point_at(text, point);
    // Without the stray digits that arithmetic leaves. Adding zero turns -0 into 0.
    let written = |number: f64| ((number * 1e6).round() / 1e6 + 0.0).to_string();
    let moves = point.iter().zip([(x, by.0), (y, by.1)]).filter(|(_, (_, by))| by.abs() > 1e-6);
    moves.map(|(span, (old, by))| (span.clone(), written(old + by))).collect()
}
