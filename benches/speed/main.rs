//! Prints a table of times and memory, which docs/limits.md quotes from. `cargo bench -- NAME` runs one group of rows.

mod editing;
mod growth;
mod large_game;
mod live;
mod measure;
mod moves;
#[path = "../../src/sample.rs"]
mod sample;
mod search;
mod ticks;
mod window;

use pixelstep::internals::platform::with_deep_stack;

const GROUPS: [(&str, fn()); 12] = [
    ("moves", moves::rows),
    ("ticks", ticks::rows),
    ("waiting", ticks::waiting_rows),
    ("items", growth::item_rows),
    ("crowds", growth::crowd_rows),
    ("window", window::rows),
    ("saves", live::save_rows),
    ("large", large_game::rows),
    ("levels", live::level_rows),
    ("timeline", live::timeline_rows),
    ("editing", editing::rows),
    ("search", search::rows),
];

fn run(arguments: &[&str]) {
    let number = |text: &str| text.parse().unwrap();
    match arguments {
        [measure::MEMORY_FLAG, "walkers", count] => ticks::walker_memory(number(count)),
        [measure::MEMORY_FLAG, "level", columns] => live::level_memory(number(columns)),
        [measure::MEMORY_FLAG, "timeline", ticks] => live::timeline_memory(number(ticks)),
        [measure::MEMORY_FLAG, "crowd", index, size] => growth::crowd_memory(number(index), number(size)),
        [measure::MEMORY_FLAG, "playtest", threads] => search::playtest_memory(number(threads)),
        wanted => {
            println!("| Work | Measured | Against | Measured | Ratio | Target | Met |\n|---|--:|---|--:|--:|--:|---|");
            GROUPS.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(name)).for_each(|(_, rows)| rows());
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    // As the program does: one deep stack, for the whole run.
    with_deep_stack(|| run(&arguments.iter().map(String::as_str).collect::<Vec<_>>())).unwrap();
}
