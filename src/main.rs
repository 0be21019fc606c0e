fn main() -> std::process::ExitCode {
    pixelstep::run()
}
