//! The text of errors and notes, with the options that it names kept apart from its words.

use std::fmt::Display;

use crate::read::Value;

/// An option that an error or a note names, so that each caller can spell it in its own way.
///
/// ```
/// use gridturn_io::{ReadOptions, read};
///
/// let error = read(b"0 7", "typed", &ReadOptions::new()).unwrap_err();
/// assert!(error.to_string().contains("--nodata 7"));
/// let text = error.worded(|advice| format!("{}={}", advice.option(), advice.value().unwrap()));
/// assert!(text.contains("nodata=7"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    option: &'static str,
    value: Option<String>,
    number: Option<f64>,
}

impl Advice {
    /// The option's name, in lower case with hyphens, such as `skip-lines`.
    pub fn option(&self) -> &str {
        self.option
    }

    /// The value to give it, where the message has one.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// That value, where the option takes a number.
    pub fn number(&self) -> Option<f64> {
        self.number
    }

    pub(crate) fn named(option: &'static str) -> Advice {
        Advice { option, value: None, number: None }
    }

    pub(crate) fn text(option: &'static str, value: impl Display) -> Advice {
        Advice { option, value: Some(value.to_string()), number: None }
    }

    pub(crate) fn numeric(option: &'static str, number: f64) -> Advice {
        Advice { number: Some(number), ..Advice::text(option, Value::Number(number)) }
    }

    /// As it is typed in a shell.
    pub(crate) fn flag(&self) -> String {
        let Some(value) = &self.value else { return format!("--{}", self.option) };
        let joint = if value.starts_with('-') { '=' } else { ' ' };
        format!("--{}{joint}{}", self.option, shell_word(value))
    }
}

/// Quoted, where a shell would not take it for one word.
pub(crate) fn shell_word(text: &str) -> String {
    let plain = |symbol: char| symbol.is_alphanumeric() || "-._/".contains(symbol);
    match !text.is_empty() && text.chars().all(plain) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// Words and advice. It has no `Display`, so that `format!` cannot flatten the advice unnoticed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Words(String),
    Advice(Advice),
}

impl Message {
    pub fn then(mut self, more: impl Into<Message>) -> Message {
        self.0.extend(more.into().0);
        self
    }

    pub fn ends_with(&self, end: &Message) -> bool {
        self.0.ends_with(&end.0)
    }

    pub fn has_advice(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Advice(_)))
    }

    pub fn worded(&self, spell: impl Fn(&Advice) -> String) -> String {
        let text = |part: &Part| match part {
            Part::Words(words) => words.clone(),
            Part::Advice(advice) => spell(advice),
        };
        self.0.iter().map(text).collect()
    }
}

impl<T: Display> From<T> for Message {
    fn from(words: T) -> Message {
        Message(vec![Part::Words(words.to_string())])
    }
}

impl From<Advice> for Message {
    fn from(advice: Advice) -> Message {
        Message(vec![Part::Advice(advice)])
    }
}

/// The notes on a file, which each caller spells in its own way, and the command with flags.
#[derive(Clone, Debug, Default)]
pub(crate) struct NoteList {
    messages: Vec<Message>,
    with_flags: Vec<String>,
}

impl NoteList {
    pub fn with_flags(&self) -> &[String] {
        &self.with_flags
    }

    pub fn worded(&self, spell: impl Fn(&Advice) -> String) -> Vec<String> {
        self.messages.iter().map(|note| note.worded(&spell)).collect()
    }

    pub fn into_messages(self) -> Vec<Message> {
        self.messages
    }
}

impl Extend<Message> for NoteList {
    fn extend<I: IntoIterator<Item = Message>>(&mut self, notes: I) {
        for note in notes {
            self.with_flags.push(note.worded(Advice::flag));
            self.messages.push(note);
        }
    }
}

/// Joins words, advice and other messages: `message!["say ", Advice::named("world")]`.
macro_rules! message {
    ($($part:expr),* $(,)?) => { $crate::message::Message::default()$(.then($part))* };
}
pub(crate) use message;
