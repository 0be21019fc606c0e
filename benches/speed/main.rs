//! Prints the table in docs/performance.md. `cargo bench -- NAME` runs one group of rows.

mod live;
mod measure;
mod moves;
#[path = "../../src/sample.rs"]
mod sample;
mod search;
mod ticks;

use pixelstep::internals::platform::with_deep_stack;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let groups: [(&str, fn()); 6] = [
        ("moves", moves::rows),
        ("ticks", ticks::rows),
        ("saves", live::save_rows),
        ("levels", live::level_rows),
        ("timeline", live::timeline_rows),
        ("search", search::rows),
    ];
    with_deep_stack(|| match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [measure::MEMORY_FLAG, "walkers", count] => ticks::walker_memory(count.parse().unwrap()),
        [measure::MEMORY_FLAG, "level", columns] => live::level_memory(columns.parse().unwrap()),
        [measure::MEMORY_FLAG, "timeline", ticks] => live::timeline_memory(ticks.parse().unwrap()),
        ref wanted => {
            println!("| Work | Measured | Against | Measured | Ratio | Target | Met |\n|---|--:|---|--:|--:|--:|---|");
            groups.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(name)).for_each(|(_, rows)| rows());
        }
    })
    .unwrap();
}
