//! The most that there may be of something, and the error for more.

use super::diagnostic::Diagnostic;

pub struct Limit {
    pub most: usize,
    /// `most` as the manual gives it, such as "64 MiB".
    words: &'static str,
}

impl Limit {
    pub const fn new(most: usize, words: &'static str) -> Limit {
        Limit { most, words }
    }

    /// `subject` starts the message, as in "this level is".
    #[inline]
    pub fn check(&self, amount: usize, subject: &str) -> Result<(), Diagnostic> {
        if amount > self.most { Err(self.error(subject)) } else { Ok(()) }
    }

    #[cold]
    pub fn error(&self, subject: &str) -> Diagnostic {
        Diagnostic::over_limit(subject, self.words)
    }

    /// Likewise, where the error is a clause for a longer message.
    pub fn check_clause(&self, amount: usize, subject: &str) -> Result<(), String> {
        self.check(amount, subject).map_err(|error| error.message().to_owned())
    }
}
