//! A game as one program: a copy of this one, then the bundle, its length, and a mark. Also how that program starts.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;

use crate::cli::console::{Failure, out, run_to_exit};
use crate::cli::game_arguments::read_replay;
use crate::cli::licenses::LICENSES;
use crate::platform::new_host;
use crate::window::exported::{Bundle, Launch, Run, play_in_window};

/// Signing a program adds to its end, so the mark is looked for this far back.
const LONGEST_SIGNATURE: u64 = 1 << 20;

/// Made as the program runs, so that the search for it cannot find the program's own copy.
fn mark() -> Vec<u8> {
    std::hint::black_box(b"PIXELSTEP BUNDLE").to_ascii_lowercase()
}

pub fn program(bundle: &[u8]) -> io::Result<Vec<u8>> {
    let mut program = fs::read(std::env::current_exe()?)?;
    blank_build_folders(&mut program);
    if cfg!(target_os = "macos") {
        program = signed_again(&program)?;
    }
    drop_console(&mut program);
    program.extend_from_slice(bundle);
    program.extend((bundle.len() as u64).to_le_bytes());
    program.extend(mark());
    Ok(program)
}

/// The bundle on the end of that program, if it has one.
pub fn bundle_in(program: &Path) -> Option<Vec<u8>> {
    let (mut file, mut tail) = (File::open(program).ok()?, Vec::new());
    let tail_start = file.metadata().ok()?.len().saturating_sub(LONGEST_SIGNATURE);
    file.seek(SeekFrom::Start(tail_start)).and_then(|_| file.read_to_end(&mut tail)).ok()?;
    let (before, length) = tail[..memchr::memmem::rfind(&tail, &mark())?].split_last_chunk()?;
    let end = tail_start + before.len() as u64;
    let length = u64::from_le_bytes(*length).min(end);
    let mut bundle = vec![0; length as usize];
    let read = file.seek(SeekFrom::Start(end - length)).and_then(|_| file.read_exact(&mut bundle));
    // An empty bundle is reported as a damaged one.
    Some(read.map(|()| bundle).unwrap_or_default())
}

/// The compiler puts the paths of source files into panic messages.
fn blank_build_folders(program: &mut [u8]) {
    // A path as short as `/src` names nobody, and could be part of something that matters.
    const SHORTEST: usize = 8;
    for folder in env!("PIXELSTEP_BUILD_FOLDERS").split('|').filter(|folder| folder.len() >= SHORTEST) {
        let starts: Vec<usize> = memchr::memmem::find_iter(program, folder).collect();
        for start in starts {
            program[start..start + folder.len()].fill(b'_');
        }
    }
}

/// macOS runs no program that has changed since it was signed, unless the change is only added to its end.
fn signed_again(program: &[u8]) -> io::Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("game");
    fs::write(&path, program)?;
    // The identity `-` needs no certificate.
    let signing = Command::new("/usr/bin/codesign").args(["--force", "--sign", "-"]).arg(&path).output()?;
    if !signing.status.success() {
        return Err(io::Error::other(format!("codesign failed: {}", String::from_utf8_lossy(&signing.stderr).trim())));
    }
    fs::read(path)
}

/// Tells Windows not to open a terminal beside the game. Any other system's program is left alone.
fn drop_console(program: &mut [u8]) -> Option<()> {
    const WHERE_THE_HEADER_IS: usize = 0x3c;
    const SUBSYSTEM_IN_HEADER: usize = 92;
    const GRAPHICAL: u8 = 2;
    let place = program.get(WHERE_THE_HEADER_IS..).filter(|_| program.starts_with(b"MZ"))?.first_chunk()?;
    let start = u32::from_le_bytes(*place) as usize;
    let header = program.get_mut(start..).filter(|header| header.starts_with(b"PE\0\0"))?;
    *header.get_mut(SUBSYSTEM_IN_HEADER)? = GRAPHICAL;
    Some(())
}

/// Whoever may read it may run it.
#[cfg(unix)]
pub fn make_runnable(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let metadata = fs::metadata(path)?;
    let mode = metadata.permissions().mode();
    if !metadata.is_file() {
        return Ok(());
    }
    fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
pub fn make_runnable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// A game. F11 is full screen.
#[derive(Parser)]
struct ProgramArguments {
    /// Take the input from a replay file, and leave the saves alone
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Stop after N ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// After each tick, print a JSON line for each entity of this kind (repeatable)
    #[arg(long, value_name = "KIND")]
    trace: Vec<String>,
    /// Print the licences of the engine and its libraries
    #[arg(long, exclusive = true)]
    licenses: bool,
}

/// Plays the game on the end of this program. `None` if it has none.
pub fn run_exported() -> Option<ExitCode> {
    let bundle = bundle_in(&std::env::current_exe().ok()?)?;
    Some(run_to_exit(move || play(bundle, ProgramArguments::parse())))
}

fn play(bytes: Vec<u8>, arguments: ProgramArguments) -> Result<(), Failure> {
    if arguments.licenses {
        return out(LICENSES.trim_end());
    }
    let replay = arguments.replay.as_deref().map(read_replay).transpose()?;
    let launch = Launch { replay, ticks: arguments.ticks, traced: arguments.trace };
    let (host, bundle) = (new_host(), Bundle::decode(&bytes)?);
    drop(bytes);
    let content = bundle.load(&host)?;
    let has_terminal = launch.replay.is_some() || launch.ticks.is_some() || !launch.traced.is_empty();
    let run = match Run::start(host, &content, &bundle.save_name, &launch) {
        Err(errors) if has_terminal => return Err(errors.into()),
        started => started.map_err(|mut errors| errors.remove(0)),
    };
    play_in_window(&content.settings, run, launch.ticks.is_some());
    Ok(())
}
