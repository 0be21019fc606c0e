fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The stack that src/platform/watchdog.rs counts on. Elsewhere it starts a thread to get it.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos") {
        println!("cargo::rustc-link-arg=-Wl,-stack_size,0x8000000");
    }
}
