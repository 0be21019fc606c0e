//! Rebuilds the binary when a file joins or leaves the embedded sample game.

fn main() {
    for folder in ["scripts", "assets", "tests/replays"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
