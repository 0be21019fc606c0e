//! Sets how the program is linked and, for the `web` feature, builds this crate again as the web player.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Windows does not come with VCRUNTIME140.dll, which an exported program would otherwise need.
    static_vcruntime::metabuild();
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos") {
        // The stack that src/platform/watchdog.rs counts on. Elsewhere it starts a thread to get it.
        println!("cargo::rustc-link-arg=-Wl,-stack_size,0x8000000");
    } else if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // More than any browser's own stack, so that the browser stops deep recursion, and says so.
        println!("cargo::rustc-link-arg=-zstack-size=0x1000000");
    }
    // For `export` to blank out of a program.
    let mut folders = tool_folders();
    folders.push(folder("CARGO_MANIFEST_DIR"));
    folders.extend(folder("OUT_DIR").ancestors().nth(4).map(PathBuf::from));
    let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    println!("cargo::rustc-env=PIXELSTEP_BUILD_FOLDERS={}", folders.join("|"));

    #[cfg(feature = "web")]
    if let Err(message) = web::build_player() {
        println!("cargo::error={message}");
    }
}

fn folder(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_default().into()
}

/// Where the sources of other crates are. Their paths get into panic messages, and often hold the user's name.
fn tool_folders() -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let locate = |(variable, usual)| env::var_os(variable).map_or_else(|| home.join(usual), PathBuf::from);
    [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")].map(locate).into()
}

#[cfg(feature = "web")]
mod web {
    use std::error::Error;
    use std::path::{Path, PathBuf};
    use std::process::{Command, Stdio};
    use std::{env, fs};

    use super::{folder, tool_folders};

    const TARGET: &str = "wasm32-unknown-unknown";

    /// Leaves `player.wasm`, and miniquad's loader for it, in `OUT_DIR`.
    pub fn build_player() -> Result<(), Box<dyn Error>> {
        for input in ["src", "Cargo.toml", "Cargo.lock"] {
            println!("cargo::rerun-if-changed={input}");
        }
        let sysroot = Command::new(folder("RUSTC")).args(["--print", "sysroot"]).output()?.stdout;
        let sysroot = PathBuf::from(String::from_utf8_lossy(&sysroot).trim());
        if !sysroot.join("lib/rustlib").join(TARGET).is_dir() {
            return Err(
                format!("the `web` feature needs a target that is missing: run `rustup target add {TARGET}`").into()
            );
        }
        let out = folder("OUT_DIR");
        // The outer cargo holds the lock on its own folder. The variable lets several builds share this one.
        let builds = env::var_os("PIXELSTEP_WEB_TARGET_DIR").map_or_else(|| out.join("web"), Into::into);
        let flags: Vec<_> = tool_folders()
            .iter()
            .chain([&sysroot])
            .map(|folder| format!("--remap-path-prefix={}=", folder.display()))
            .collect();
        let build = Command::new(folder("CARGO"))
            .args(["build", "--locked", "--bin", "pixelstep", "--profile", "web", "--target", TARGET])
            .arg("--message-format=json-render-diagnostics")
            .env("CARGO_TARGET_DIR", &builds)
            .env("CARGO_BUILD_BUILD_DIR", &builds)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .stderr(Stdio::inherit())
            .output()?;
        if !build.status.success() {
            return Err("the web player did not build; `-vv` shows why".into());
        }
        fs::copy(builds.join(TARGET).join("web/pixelstep.wasm"), out.join("player.wasm"))?;
        for line in String::from_utf8_lossy(&build.stdout).lines() {
            let message: serde_json::Value = serde_json::from_str(line)?;
            if let Some(manifest) = message["manifest_path"].as_str()
                && message["target"]["name"] == "miniquad"
            {
                return Ok(fs::write(out.join("gl.js"), fs::read(Path::new(manifest).with_file_name("js/gl.js"))?)?);
            }
        }
        Err("cargo did not say where miniquad is".into())
    }
}
