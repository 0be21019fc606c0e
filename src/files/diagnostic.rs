//! A text file, and a mistake in it: where it is, what is wrong, and the fix if it is known.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::encoding::decode;

/// A text file. Every line end in `text` is `\n`, and there is no byte-order mark.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub path: String,
    pub text: String,
}

impl Source {
    pub fn decode(path: &str, bytes: &[u8]) -> Source {
        Source { path: path.to_owned(), text: decode(bytes) }
    }

    /// An error at a line and column, both from 1.
    pub fn error(&self, line: usize, column: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self, line, column)
    }

    /// For a file that did not parse: what is wrong with it as a whole, if that explains the rest.
    pub fn underlying_fault(&self) -> Option<Diagnostic> {
        if ["{\\rtf", "PK\x03\x04"].iter().any(|start| self.text.starts_with(start)) {
            let error = self.error(1, 1, "this is a word processor's document");
            return Some(error.help("save it as plain text"));
        }
        let line_of = |mark| self.text.lines().position(|line| line.starts_with(mark));
        let (start, _) = line_of("<<<<<<< ").zip(line_of(">>>>>>> "))?;
        let error = self.error(start + 1, 1, "a merge conflict");
        Some(error.help("keep one of the two versions, and delete the three lines of marks"))
    }

    /// The byte of `text` at a line and column, both from 1.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let mut characters = self.text[start..].char_indices();
        characters.nth(column.saturating_sub(1)).map_or(self.text.len(), |(at, _)| start + at)
    }

    /// The column of a byte of `text`, from 1.
    pub fn column_at(&self, offset: usize) -> usize {
        self.text[..offset].chars().rev().take_while(|&character| character != '\n').count() + 1
    }

    /// The bytes of `text` that `part` is a slice of.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Severity {
    /// An error in the command line, not in the game.
    Usage,
    #[default]
    Error,
    Warning,
    /// Nothing is wrong.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    severity: Severity,
    message: String,
    /// A script's `try` cannot catch it.
    is_over_limit: bool,
    /// From the game's folder; empty if no file is at fault.
    path: String,
    place: Option<Place>,
    help: Option<String>,
    notes: Vec<String>,
    prints: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    /// Both count from 1; columns count characters.
    line: usize,
    column: usize,
    source_line: String,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Diagnostic {
        const LONGEST_MESSAGE: usize = 400;
        let mut message = message.into();
        if let Some((end, _)) = message.char_indices().nth(LONGEST_MESSAGE) {
            message.replace_range(end.., "...");
        }
        Diagnostic(Box::new(Details { message, ..Details::default() }))
    }

    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).into_warning()
    }

    /// Such as "this level is over the limit of 50,000 entities".
    pub fn over_limit(subject: &str, limit: &str) -> Diagnostic {
        Diagnostic::error(format!("{subject} over the limit of {limit}")).into_limit()
    }

    pub fn into_limit(mut self) -> Diagnostic {
        self.0.is_over_limit = true;
        self
    }

    pub fn into_warning(mut self) -> Diagnostic {
        self.0.severity = Severity::Warning;
        self
    }

    pub fn into_note(mut self) -> Diagnostic {
        self.0.severity = Severity::Note;
        self
    }

    pub fn into_usage(mut self) -> Diagnostic {
        self.0.severity = Severity::Usage;
        self
    }

    pub fn in_file(mut self, path: &str) -> Diagnostic {
        self.0.path = path.to_owned();
        self
    }

    /// `line` and `column` count from 1, and may be past the end.
    pub fn at(mut self, source: &Source, line: usize, column: usize) -> Diagnostic {
        let line = line.clamp(1, source.text.lines().count().max(1));
        let source_line = source.text.lines().nth(line - 1).unwrap_or_default().to_owned();
        let column = column.clamp(1, source_line.chars().count() + 1);
        self.0.place = Some(Place { line, column, source_line });
        self.in_file(&source.path)
    }

    /// `offset` is into the source's text.
    pub fn at_byte(self, source: &Source, offset: usize) -> Diagnostic {
        self.at(source, source.text[..offset].matches('\n').count() + 1, source.column_at(offset))
    }

    /// Keeps the column.
    pub fn moved_to_line(self, source: &Source, line: usize) -> Diagnostic {
        let column = self.0.place.as_ref().map_or(1, |place| place.column);
        self.at(source, line, column)
    }

    /// Keeps what scripts printed on their way to this mistake, to be shown before it.
    pub fn after_prints(mut self, prints: Vec<String>) -> Diagnostic {
        self.0.prints.extend(prints);
        self
    }

    /// Sets the fix.
    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.0.help = Some(help.into());
        self
    }

    /// Sets the fix if one is given, in place of any before it.
    pub fn maybe_help(self, help: Option<impl Into<String>>) -> Diagnostic {
        help.into_iter().fold(self, Diagnostic::help)
    }

    /// Puts the subject before a message such as "must be a number".
    pub fn prefixed(mut self, subject: &str) -> Diagnostic {
        self.0.message = format!("{subject} {}", self.0.message);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.0.notes.push(note.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.0.severity <= Severity::Error
    }

    pub fn is_usage(&self) -> bool {
        self.0.severity == Severity::Usage
    }

    pub fn is_over_limit(&self) -> bool {
        self.0.is_over_limit
    }

    pub fn has_file(&self) -> bool {
        !self.0.path.is_empty()
    }

    pub fn path(&self) -> &str {
        &self.0.path
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Errors first, then by file and position.
    pub fn order(&self) -> impl Ord + use<> {
        let place = self.0.place.as_ref().map(|place| (place.line, place.column));
        (self.0.severity, self.0.path.clone(), place, self.0.message.clone())
    }

    /// Without the source line or the advice.
    pub fn one_line(&self) -> String {
        let line = self.0.place.as_ref().map(|place| format!(":{}", place.line)).unwrap_or_default();
        format!("{}{line}{}{}", self.0.path, if self.has_file() { ": " } else { "" }, self.0.message)
    }

    pub fn render(&self, colored: bool) -> String {
        let printed: String = self.0.prints.iter().map(|line| format!("{line}\n")).collect();
        printed + self.render_with(if colored { Renderer::styled() } else { Renderer::plain() }).as_str()
    }

    /// Trims a long source line to that many columns.
    pub fn render_to_fit(&self, columns: usize) -> String {
        self.render_with(Renderer::plain().term_width(columns.max(40)))
    }

    fn render_with(&self, renderer: Renderer) -> String {
        let Details { severity, message, path, place, help, notes, .. } = &*self.0;
        let level = match severity {
            Severity::Usage | Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = annotate_snippets::Group::with_title(level.primary_title(message));
        if let Some(place) = place {
            let caret = AnnotationKind::Primary.span(place.word());
            group =
                group.element(Snippet::source(&place.source_line).line_start(place.line).path(path).annotation(caret));
        } else if self.has_file() {
            group = group.element(Origin::path(path));
        }
        let group = group.elements(help.iter().map(|help| Level::HELP.message(help)));
        let group = group.elements(notes.iter().map(|note| Level::NOTE.message(note)));
        renderer.render(&[group])
    }
}

impl Place {
    /// The bytes of the word, or else the one character, that starts at the column.
    fn word(&self) -> Range<usize> {
        let line = &self.source_line;
        let start = line.char_indices().nth(self.column - 1).map_or(line.len(), |(at, _)| at);
        let rest = &line[start..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        start..start + word.max(rest.chars().next().map_or(0, char::len_utf8))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

/// Advice that names the candidate closest to a misspelt `name`, if any is close.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let lowercase = name.to_lowercase();
    let distance_to = |candidate: S| {
        let candidate = candidate.as_ref();
        let most = name.len().max(candidate.len()) / 3;
        // Most are ruled out by their length alone.
        if candidate == name || name.chars().count().abs_diff(candidate.chars().count()) > most {
            return None;
        }
        let distance = strsim::osa_distance(&lowercase, &candidate.to_lowercase());
        (distance <= most).then(|| (distance, candidate.to_owned()))
    };
    let (_, closest) = candidates.into_iter().filter_map(distance_to).min()?;
    Some(format!("did you mean `{closest}`?"))
}
