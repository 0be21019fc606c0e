mod sample;

fn main() -> std::process::ExitCode {
    pixelstep::internals::run(&sample::files())
}
