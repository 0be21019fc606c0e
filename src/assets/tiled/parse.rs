//! Feeds the game's files to the `tiled` crate, and finds the file and line of its errors.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use ::tiled::{Error, Loader, Map, ResourceReader};

use super::prepare::{Demands, prepare};
use crate::assets::guard::unless_it_panics;
use crate::assets::inputs::Inputs;
use crate::files::{Diagnostic, Source, extension};

pub fn parse(source: &Source, inputs: &mut Inputs) -> Result<Map, Diagnostic> {
    let progress = Rc::new(RefCell::new(Progress::default()));
    let opener = Opener { inputs, progress: progress.clone(), demands: Demands::default(), opened: 0, refusal: None };
    let mut loader = Loader::with_reader(opener);
    let message = match unless_it_panics(|| loader.load_tmx_map(&source.path)) {
        Some(Ok(map)) => return Ok(map),
        Some(Err(Error::PrematureEnd(_))) => "this file ends too soon: it is damaged or half-written".to_owned(),
        Some(Err(Error::CsvDecodingError(_))) => "this layer's data is not a list of tile numbers".to_owned(),
        Some(Err(error)) => format!("this is not valid in a Tiled file: {error}"),
        None => "this is not valid in a Tiled file".to_owned(),
    };
    let error = loader.reader_mut().refusal.take().unwrap_or_else(|| progress.borrow().error(message));
    Err(if error.has_file() { error } else { error.in_file(&source.path) })
}

/// A path from the game's folder with no `.` in it, and `..` only at the start.
pub fn normalise(path: &Path) -> String {
    let path = path.to_string_lossy();
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|&last| last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// How far the crate has read, since its errors don't say.
#[derive(Default)]
struct Progress {
    source: Rc<Source>,
    line: usize,
    /// How many files are open, one inside another.
    depth: usize,
}

impl Progress {
    fn error(&self, message: impl Into<String>) -> Diagnostic {
        let line = self.source.text.lines().nth(self.line).unwrap_or_default();
        self.source.error(self.line + 1, line.len() - line.trim_start().len() + 1, message)
    }
}

struct Opener<'a, 'b> {
    inputs: &'a mut Inputs<'b>,
    progress: Rc<RefCell<Progress>>,
    demands: Demands,
    opened: usize,
    /// Why a file was not opened.
    refusal: Option<Diagnostic>,
}

impl Opener<'_, '_> {
    fn open(&mut self, path: &str) -> Result<Stream, Diagnostic> {
        const DEEPEST: usize = 6;
        const MOST_FILES: usize = 4096;
        let mut progress = self.progress.borrow_mut();
        self.opened += 1;
        if progress.depth == DEEPEST {
            return Err(progress.error(format!("{path} refers to itself, directly or through other files")));
        } else if self.opened > MOST_FILES {
            return Err(progress.error("this map is over the limit of 4,096 tilesets and templates"));
        } else if matches!(extension(path).as_str(), "json" | "tsj" | "tj") {
            let help = "in Tiled, save tilesets as .tsx and templates as .tx".to_owned();
            return Err(progress.error(format!("{path} is JSON, which is not supported")).help(help));
        }
        let source = self.inputs.source(path).map_err(|error| progress.error(error.message()))?;
        let text = prepare(&source, &mut self.demands)?;
        let source = Rc::new(source);
        *progress = Progress { source: source.clone(), line: 0, depth: progress.depth + 1 };
        Ok(Stream { source, text, at: 0, line: 0, progress: self.progress.clone() })
    }
}

impl ResourceReader for Opener<'_, '_> {
    type Resource = Stream;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Stream> {
        self.open(&normalise(path)).map_err(|refusal| {
            self.refusal = Some(refusal);
            io::ErrorKind::InvalidData.into()
        })
    }
}

/// Gives a file out a tag at a time, so that the crate cannot read ahead of what it is parsing.
struct Stream {
    source: Rc<Source>,
    text: String,
    at: usize,
    line: usize,
    progress: Rc<RefCell<Progress>>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = &self.text.as_bytes()[self.at..];
        let rest = &rest[..rest.len().min(buffer.len())];
        let part = rest.split_inclusive(|&byte| byte == b'>').next().unwrap_or_default();
        buffer[..part.len()].copy_from_slice(part);
        self.at += part.len();
        self.line += part.iter().filter(|&&byte| byte == b'\n').count();
        let mut progress = self.progress.borrow_mut();
        (progress.source, progress.line) = (self.source.clone(), self.line);
        Ok(part.len())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.progress.borrow_mut().depth -= 1;
    }
}
