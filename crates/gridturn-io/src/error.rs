//! Why a file could not be read or written.

use std::{fmt, io};

use crate::message::{Advice, Message, message};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to read or write. Its text names the file, the line, the cause and the option that
/// would mend it, spelled as a flag of the command; the wording may change.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    file: Option<String>,
    line: Option<usize>,
    cause: Message,
}

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or an option that makes no sense, or that uses a feature which is not supported.
    Input,
    /// A size beyond a fixed limit.
    Limit,
    /// More memory than the budget or the system gives.
    Memory,
    /// The operating system refused.
    Os(io::ErrorKind),
}

impl Error {
    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault, where there is one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1, where there is one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The text, with each option that it names as `spell` writes it.
    pub fn worded(&self, spell: impl Fn(&Advice) -> String) -> String {
        let file = self.file.as_ref().map_or(String::new(), |file| format!("{file}: "));
        let line = self.line.map_or(String::new(), |line| format!("line {line}: "));
        file + &line + &self.cause.worded(spell)
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl Into<Message>) -> Error {
        Error { kind, file: None, line: None, cause: cause.into() }
    }

    pub(crate) fn input(cause: impl Into<Message>) -> Error {
        Error::new(ErrorKind::Input, cause)
    }

    /// Puts words before the cause.
    pub(crate) fn after(self, words: impl Into<Message>) -> Error {
        Error { cause: message![words, self.cause], ..self }
    }

    /// Adds words to the cause.
    pub(crate) fn then(self, words: impl Into<Message>) -> Error {
        Error { cause: self.cause.then(words), ..self }
    }

    /// For a file that is read without the map's options, which its advice may name.
    pub(crate) fn beyond_options(self) -> Error {
        match self.kind == ErrorKind::Input && self.cause.has_advice() {
            true => self.then(" (that is for the map and its layers, so mend this file itself)"),
            false => self,
        }
    }

    pub(crate) fn os(error: io::Error) -> Error {
        Error::new(ErrorKind::Os(error.kind()), error)
    }

    /// Names the file, unless a call further in already has.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Error {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the line, unless a call further in already has.
    pub(crate) fn at_line(mut self, line: usize) -> Error {
        self.line.get_or_insert(line);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Advice::flag))
    }
}

impl std::error::Error for Error {}

impl From<gridturn::Error> for Error {
    fn from(error: gridturn::Error) -> Error {
        let kind = match error {
            gridturn::Error::Limit { .. } => ErrorKind::Limit,
            gridturn::Error::Memory { .. } => ErrorKind::Memory,
            _ => ErrorKind::Input,
        };
        match error {
            gridturn::Error::Memory { budget: Some(_), .. } => Error::new(
                kind,
                message![error, " (", Advice::named("max-memory"), " sets the budget)"],
            ),
            _ => {
                let rule = error.rule().map_or(String::new(), |rule| format!("{rule}: "));
                Error { line: error.line(), ..Error::new(kind, rule + &error.problem()) }
            }
        }
    }
}
