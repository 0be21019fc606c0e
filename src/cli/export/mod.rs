//! `export`: checks a game, gathers its files, and writes them as one web page or one program.

mod page;
mod program;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use clap::Args;

use self::page::{is_a_page_of_ours, page, web_player};
pub use self::program::run_exported;
use self::program::{bundle_in, make_runnable, program};
use crate::assets::replace_paths;
use crate::cli::check::check;
use crate::cli::console::{Failure, cannot_write, out_or_drop, say, show_mistake};
use crate::cli::game_arguments::GameArguments;
use crate::content::Content;
use crate::files::{Diagnostic, Files, Source, extension, is_absolute, resolve_path};
use crate::platform::{Folder, check_writable, is_adpcm, new_host, write_whole};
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
    let is_page = ["html", "htm"].contains(&extension(&arguments.output.to_string_lossy()).as_str());
    let path = if is_page { arguments.output.clone() } else { program_path(&arguments.output)? };
    refuse_to_replace_other_files(&path)?;
    let player = is_page.then(web_player).transpose()?;
    let failed = |cause: io::Error| cannot_write(&path, &cause);
    check_writable(&path).map_err(failed)?;
    check(&arguments.game, &Options::default(), built_in)?;

    let (_, content) = arguments.game.load(built_in)?;
    if is_page {
        warn_of_sounds_that_browsers_lack(&content);
    }
    let save_name = content.settings.save_name.clone().unwrap_or_else(|| name_saves_for_the_folder(&content.files));
    let bundle = Bundle { save_name, overrides: content.overrides.clone(), files: gather(&content)? };
    // A level that was lost on the way must not wait for a player to find it.
    let packed = bundle.load(&new_host())?;
    for name in content.program.levels.names() {
        packed.program.levels.get(name)?;
    }
    let bytes = match player {
        Some(player) => page(&player, &content, &bundle.encode()?),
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

/// Refuses a name that promises another sort of file.
fn program_path(asked: &Path) -> Result<PathBuf, Failure> {
    const HARMLESS: [&str; 8] = ["bin", "run", "out", "linux", "mac", "macos", "x86_64", "arm64"];
    let ending = extension(&asked.to_string_lossy());
    let is_a_version = ending.contains('-') || ending.trim_start_matches('v').chars().all(|next| next.is_ascii_digit());
    if cfg!(windows) && ending == "exe" {
        Ok(asked.to_owned())
    } else if is_a_version || HARMLESS.contains(&ending.as_str()) {
        Ok(if cfg!(windows) { asked.with_added_extension("exe") } else { asked.to_owned() })
    } else {
        let error = format!("{} would be a program for {}, and not a .{ending} file", asked.display(), env::consts::OS);
        let help = "use a name such as `game.html` for a page, or `game` for a program";
        Err(Failure::Usage(Diagnostic::error(error).help(help)))
    }
}

fn refuse_to_replace_other_files(path: &Path) -> Result<(), Failure> {
    let holds_something = fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0);
    if holds_something && bundle_in(path).is_none() && !fs::read(path).is_ok_and(|old| is_a_page_of_ours(&old)) {
        let error = Diagnostic::error(format!("{} exists, and is not an exported game", path.display()));
        return Err(Failure::Usage(error.help("choose another name, or delete it first")));
    }
    Ok(())
}

/// A player would get only silence, and no message.
fn warn_of_sounds_that_browsers_lack(content: &Content) {
    for path in content.program.sounds.values().filter(|path| content.files.bytes(path).is_ok_and(|it| is_adpcm(&it))) {
        let warning = Diagnostic::warning("cannot play this: browsers have no ADPCM; save it as 16-bit PCM");
        show_mistake(&warning.in_file(path));
    }
}

fn name_saves_for_the_folder(files: &Files) -> String {
    let root = Folder::of(files).map_or(Path::new("pixelstep"), Folder::root);
    // A path that ends in `..` has no name until it is resolved.
    let real = root.canonicalize().unwrap_or_default();
    let name = root.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy().into_owned();
    let warning = Diagnostic::warning(format!("there is no `save_name`, so any game called `{name}` shares the saves"));
    show_mistake(&warning.help(format!(
        "add `const save_name = \"yourname-yourgame\";` to scripts/game.rhai, or {name:?} if players have saves already"
    )));
    name
}

/// A game's scripts, sprites and sounds, and all that its levels are made from, wherever that is.
fn gather(content: &Content) -> Result<Files, Diagnostic> {
    let (files, program) = (&content.files, &content.program);
    let mut gathered = Files::default();
    let scripts = files.under("scripts/").filter(|path| program.script(path).is_some());
    let sounds_and_fonts = program.sounds.values().chain(&program.fonts.paths).map(String::as_str);
    for path in scripts.chain(program.sprites.paths()).chain(sounds_and_fonts) {
        // One that cannot be read has had its warning.
        files.bytes(path).into_iter().for_each(|bytes| gathered.insert(path, bytes));
    }
    let mut outside = OutsideFiles::default();
    for path in BTreeSet::from_iter(program.levels.paths()) {
        let Ok(bytes) = files.bytes(path) else { continue };
        let redirected = if extension(path) == "png" { None } else { outside.redirect(&files.source(path)?) };
        gathered.insert(&outside.place_of(path), redirected.as_ref().map_or(&*bytes, String::as_bytes));
    }
    Ok(gathered)
}

/// Numbers the files from outside a game's folder, so that their paths say nothing of the designer's machine.
#[derive(Default)]
struct OutsideFiles(BTreeMap<String, usize>);

impl OutsideFiles {
    /// Where the file at `path` goes in the exported game.
    fn place_of(&mut self, path: &str) -> String {
        if !is_outside(path) {
            return path.to_owned();
        }
        let next = self.0.len();
        let number = self.0.entry(path.to_owned()).or_insert(next);
        let extension = extension(path).replace(|next: char| !next.is_ascii_alphanumeric(), "");
        format!(".outside/{number}.{extension}")
    }

    /// The text of a map, tileset or template, with its paths leading to the new places. `None` if none moves.
    fn redirect(&mut self, source: &Source) -> Option<String> {
        let to_root = "../".repeat(self.place_of(&source.path).matches('/').count());
        replace_paths(source, |written| {
            let path = resolve_path(&source.path, written);
            (is_outside(&path) || is_outside(&source.path)).then(|| format!("{to_root}{}", self.place_of(&path)))
        })
    }
}

fn is_outside(path: &str) -> bool {
    is_absolute(path) || path.starts_with("../")
}
