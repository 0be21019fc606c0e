//! Timing, memory, and the table's rows.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use pixelstep::internals::files::Files;

pub const MEMORY_FLAG: &str = "--memory-of";

#[derive(Clone, Copy)]
pub enum Amount {
    Seconds(f64),
    Bytes(f64),
}

pub enum Target {
    /// At least this many times faster; `None` is only reported.
    Faster(Option<f64>),
    /// At most this many times as much.
    AtMost(Option<f64>),
}

impl Amount {
    pub fn value(self) -> f64 {
        let (Amount::Seconds(value) | Amount::Bytes(value)) = self;
        value
    }

    fn text(self) -> String {
        match self {
            Amount::Seconds(time) if time < 1e-4 => format!("{:.0} ns", time * 1e9),
            Amount::Seconds(time) => format!("{:.2} ms", time * 1e3),
            Amount::Bytes(size) => format!("{:.1} MB", size / 1e6),
        }
    }
}

pub fn row(work: &str, ours: Amount, against: &str, theirs: Amount, target: Target) {
    let share = ours.value() / theirs.value();
    let (ratio, goal) = match target {
        Target::Faster(goal) => {
            (format!("{:.1}× faster", 1.0 / share), goal.map(|goal| (format!("≥ {goal}×"), 1.0 / share >= goal)))
        }
        Target::AtMost(goal) => (format!("{share:.2}×"), goal.map(|goal| (format!("≤ {goal}×"), share <= goal))),
    };
    let (goal, met) = goal.map_or((String::new(), ""), |(goal, met)| (goal, if met { "yes" } else { "**no**" }));
    println!("| {work} | {} | {against} | {} | {ratio} | {goal} | {met} |", ours.text(), theirs.text());
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median time of each contender over `units`. They take turns, so that noise falls on all alike.
pub fn race<const N: usize>(rounds: usize, units: usize, mut contenders: [&mut dyn FnMut(); N]) -> [Amount; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            samples.push(seconds(contender));
        }
    }
    samples.map(|samples| Amount::Seconds(median(samples) / units as f64))
}

/// In bytes. Only Linux has this file; elsewhere the memory rows are NaN.
pub fn process_status(process: &str, key: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse::<f64>().ok());
    kilobytes.unwrap_or(f64::NAN) * 1024.0
}

/// Prints how much more memory the process holds with what `make` gives.
pub fn print_memory_of<T>(make: impl FnOnce() -> T) {
    let before = process_status("self", "RssAnon:");
    let made = std::hint::black_box(make());
    println!("{}", process_status("self", "RssAnon:") - before);
    drop(made);
}

/// Measured in a fresh process, where no freed memory is lying about.
pub fn memory_of(what: &str, size: usize) -> Amount {
    let output = Command::new(std::env::current_exe().unwrap())
        .arg(MEMORY_FLAG)
        .args(what.split(' '))
        .arg(size.to_string())
        .output()
        .unwrap();
    Amount::Bytes(String::from_utf8(output.stdout).unwrap().trim().parse().unwrap())
}

pub fn write_files(root: &Path, files: &Files) {
    for path in files.under("") {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), files.bytes(path).unwrap()).unwrap();
    }
}
