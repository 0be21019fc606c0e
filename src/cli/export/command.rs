//! Checks a game, and writes it out.

use std::io;
use std::path::PathBuf;

use clap::Args;

use super::gather::gather;
use super::page::{page, web_player};
use super::program::{make_runnable, program};
use crate::cli::check::check;
use crate::cli::console::{Failure, cannot_write, out_or_drop, say, show_mistake};
use crate::cli::game_arguments::GameArguments;
use crate::content::Content;
use crate::files::{Diagnostic, Files, extension, is_game_file};
use crate::platform::{Clip, Folder, check_writable, new_host, write_whole};
use crate::sim::Options;
use crate::window::exported::Bundle;

#[derive(Args)]
pub struct ExportArguments {
    #[command(flatten)]
    game: GameArguments,
    /// The file to write: a web page if it ends in .html, and otherwise a program for this system
    #[arg(short, long, value_name = "NAME")]
    output: PathBuf,
}

pub fn export(arguments: &ExportArguments, built_in: &Files) -> Result<(), Failure> {
    let mut path = arguments.output.clone();
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_page = ["html", "htm"].contains(&extension(&name).as_str());
    if is_game_file(&name) {
        let error = Diagnostic::error(format!("{name} is named like one of a game's own files"));
        return Err(Failure::Usage(error.help("use a name such as `game.html`, or `game` for a program".to_owned())));
    } else if cfg!(windows) && !is_page && extension(&name) != "exe" {
        path.add_extension("exe");
    }
    let player = is_page.then(web_player).transpose()?;
    let failed = |cause: io::Error| cannot_write(&path, &cause);
    check_writable(&path).map_err(failed)?;
    check(&arguments.game, &Options::default(), built_in)?;

    let (_, content) = arguments.game.load(built_in)?;
    warn_of_unplayable_sounds(&content);
    let save_name = content.settings.save_name.clone().unwrap_or_else(|| folder_name(&content.files));
    let bundle = Bundle { save_name, overrides: content.overrides.clone(), files: gather(&content)? };
    // A level that was lost on the way must not wait for a player to find it.
    let packed = bundle.load(&new_host())?;
    for name in content.program.levels.names() {
        packed.program.levels.get(name)?;
    }
    let bytes = match player {
        Some(player) => page(&player, &content.settings.title, &bundle.encode()?),
        None => program(&bundle.encode()?),
    };
    let bytes = bytes.map_err(failed)?;
    write_whole(&path, &bytes).map_err(failed)?;
    if !is_page {
        make_runnable(&path).map_err(failed)?;
        if cfg!(target_os = "linux") && cfg!(not(feature = "gamepad")) {
            say("note: this pixelstep was built without the `gamepad` feature, so the program has no gamepads");
        }
    }
    out_or_drop(format!("wrote {} ({:.1} MB)", path.display(), bytes.len() as f64 / 1e6))
}

/// A player would get only silence, and no message.
fn warn_of_unplayable_sounds(content: &Content) {
    for path in content.program.sounds.values() {
        let decoded = content.files.bytes(path).and_then(|bytes| {
            Clip::decode(&bytes).map_err(|cause| Diagnostic::error(format!("cannot play this: {cause}")).in_file(path))
        });
        if let Err(error) = decoded {
            show_mistake(&error.into_warning());
        }
    }
}

fn folder_name(files: &Files) -> String {
    let Some(root) = Folder::of(files).map(Folder::root) else { return "pixelstep".to_owned() };
    // A path that ends in `..` has no name until it is resolved.
    let real = root.canonicalize().unwrap_or_default();
    root.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}
