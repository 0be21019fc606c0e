#[cfg(not(target_family = "wasm"))]
mod sample;

/// An exported program is a copy of this one, with a game on its end.
#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    use pixelstep::internals::cli::{run, run_exported};
    run_exported().unwrap_or_else(|| run(&sample::files()))
}

#[cfg(target_family = "wasm")]
fn main() {
    pixelstep::internals::window::exported::play_in_page();
}
