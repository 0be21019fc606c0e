//! Standard output for results, standard error for everything else, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::files::Diagnostic;
use crate::platform::with_deep_stack;
use crate::tools::Event;

/// From scripts, while the window is open. A slow terminal would otherwise stall it.
const MOST_PRINTS_A_SECOND: u32 = 200;

pub enum Failure {
    Game(Vec<Diagnostic>),
    Usage(Diagnostic),
    /// The game is at fault, and the user has been told.
    Reported,
    /// The reader has all that it wants, as `head` has.
    ClosedPipe,
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(findings: Vec<Diagnostic>) -> Failure {
        match findings.iter().filter(|finding| finding.is_error()).collect::<Vec<_>>()[..] {
            [only] if only.is_usage() => Failure::Usage(only.clone()),
            _ => Failure::Game(findings),
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        vec![error].into()
    }
}

impl Failure {
    /// Gives the exit status.
    pub fn report(self) -> u8 {
        let (findings, status) = match self {
            Failure::Game(findings) => (findings, 1),
            Failure::Usage(error) => (vec![error], 2),
            Failure::Reported => (Vec::new(), 1),
            Failure::ClosedPipe => (Vec::new(), 0),
        };
        findings.iter().for_each(show_mistake);
        status
    }
}

/// Runs a whole command on a deep stack, and reports any failure.
pub fn run_to_exit(command: impl FnOnce() -> Result<(), Failure> + Send) -> ExitCode {
    let result = with_deep_stack(command);
    let result = result.unwrap_or_else(|cause| Err(Diagnostic::error(format!("cannot start: {cause}")).into()));
    result.map_or_else(Failure::report, |()| 0).into()
}

/// A line to standard output, at once.
pub fn out(line: impl Display) -> Result<(), Failure> {
    writeln!(io::stdout(), "{line}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Diagnostic::error(format!("cannot write the output: {error}")).into(),
    })
}

/// Likewise, for a command whose exit status must be true even if nobody reads on.
pub fn out_or_drop(line: impl Display) -> Result<(), Failure> {
    out(line).or_else(|failure| if matches!(failure, Failure::ClosedPipe) { Ok(()) } else { Err(failure) })
}

/// A line to standard error. Unlike `eprintln!`, it survives that being closed.
pub fn say(line: impl Display) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub fn show_mistake(mistake: &Diagnostic) {
    let text = mistake.render(true) + if mistake.has_file() { "\n\n" } else { "\n" };
    // It drops the colours, or gives them in the way that the terminal takes.
    _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {cause}", path.display()))
}

/// The terminal beside the window.
#[derive(Default)]
pub struct Console {
    second_began: Option<Instant>,
    prints: u32,
}

impl Console {
    /// False once nobody reads the trace.
    pub fn show(&mut self, event: &Event) -> bool {
        match event {
            Event::Report(text) | Event::Saved(text) => say(text),
            Event::Mistake(mistake) => show_mistake(mistake),
            Event::Print(text) => self.print(text),
            Event::Trace(line) => return out(line).is_ok(),
            Event::Sound(_) => {}
        }
        true
    }

    fn print(&mut self, text: &str) {
        if self.second_began.is_none_or(|began| began.elapsed() > Duration::from_secs(1)) {
            *self = Console { second_began: Some(Instant::now()), prints: 0 };
        }
        self.prints += 1;
        if self.prints <= MOST_PRINTS_A_SECOND {
            say(text);
        } else if self.prints == MOST_PRINTS_A_SECOND + 1 {
            say(format!("(more was printed than the limit of {MOST_PRINTS_A_SECOND} lines a second)"));
        }
    }
}
