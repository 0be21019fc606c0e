//! A game as one program: a copy of this one, then the bundle, its length, and a mark. Also how that program starts.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use crate::cli::console::{Failure, run_to_exit};
use crate::cli::game_arguments::read_replay;
use crate::platform::new_host;
use crate::window::exported::{Bundle, Launch, Run, play_in_window};

const MARK: &[u8; 16] = b"pixelstep bundle";
const FOOTER: i64 = 8 + MARK.len() as i64;

pub fn program(bundle: &[u8]) -> io::Result<Vec<u8>> {
    let mut program = fs::read(std::env::current_exe()?)?;
    // macOS would refuse to run it: the linker's signature covers those bytes.
    if !cfg!(target_os = "macos") {
        blank_build_folders(&mut program);
    }
    drop_console(&mut program);
    program.extend_from_slice(bundle);
    program.extend((bundle.len() as u64).to_le_bytes());
    program.extend(MARK);
    Ok(program)
}

/// The bundle on the end of the running program, if it has one.
fn own_bundle() -> Option<Vec<u8>> {
    let mut file = File::open(std::env::current_exe().ok()?).ok()?;
    let (mut length, mut mark) = ([0; 8], [0; MARK.len()]);
    let end = file.seek(SeekFrom::End(-FOOTER)).ok()?;
    file.read_exact(&mut length).ok()?;
    file.read_exact(&mut mark).ok()?;
    if mark != *MARK {
        return None;
    }
    let length = u64::from_le_bytes(length).min(end);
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
}

/// Plays the game on the end of this program. `None` if it has none.
pub fn run_exported() -> Option<ExitCode> {
    let bundle = own_bundle()?;
    Some(run_to_exit(move || play(bundle, ProgramArguments::parse())))
}

fn play(bytes: Vec<u8>, arguments: ProgramArguments) -> Result<(), Failure> {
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

#[cfg(test)]
mod tests {
    use super::drop_console;

    #[test]
    fn only_a_windows_program_loses_its_console() {
        let mut windows = [3; 0x100];
        windows[..2].copy_from_slice(b"MZ");
        windows[0x3c..0x40].copy_from_slice(&0x80_u32.to_le_bytes());
        windows[0x80..0x84].copy_from_slice(b"PE\0\0");
        let mut other = windows;
        other[..4].copy_from_slice(b"\x7fELF");
        drop_console(&mut windows);
        drop_console(&mut other);
        // The signature, the file header, then 68 bytes of the optional header.
        let subsystem = 0x80 + 4 + 20 + 68;
        assert_eq!((windows[subsystem], other[subsystem]), (2, 3));
    }
}
