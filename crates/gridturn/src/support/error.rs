//! Why a question has no answer.

use std::fmt;

use bytesize::ByteSize;

use super::stats::Stats;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call gave no result. The text of each error names the cause; its wording may change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question was sound, and the answer is that no route exists.
    #[error("no route: {reason}")]
    #[non_exhaustive]
    NoRoute {
        /// Why there is none.
        reason: Reason,
        /// The work done to find that out.
        stats: Stats,
    },
    /// A map, rule, position or option that makes no sense.
    #[error("{message}")]
    #[non_exhaustive]
    Input {
        /// What is wrong, and how to mend it. It begins with the line and the rule, where there are any.
        message: String,
        /// The rule at fault, if the fault is in one rule.
        rule: Option<&'static str>,
        /// The line of a rules file, counted from 1.
        line: Option<usize>,
        /// The net at fault in a layout, by its place among the query's nets.
        net: Option<usize>,
    },
    /// A count or a sample of routes, where there are infinitely many.
    #[error("infinitely many routes: {}", if *.cheapest {
        "a loop that costs nothing lies on a cheapest route; give every step a cost above zero"
    } else {
        "a route can go round a loop any number of times; count the cheapest routes instead, \
         or allow only headings that cannot lead back"
    })]
    #[non_exhaustive]
    Infinite {
        /// Whether only the cheapest routes were asked for.
        cheapest: bool,
    },
    /// A size or a number beyond what the library can hold.
    #[error("{message}")]
    #[non_exhaustive]
    Limit {
        /// Which limit was met.
        message: String,
        /// The weight that is too large, if one is. It may stand for a wall.
        weight: Option<f64>,
    },
    /// The work needs more memory than the budget or the system gives.
    #[error("not enough memory: this needs about {}{}", ByteSize(*.needed).display().si(), match .budget {
        Some(budget) => format!(", and the budget is {}", ByteSize(*budget).display().si()),
        None => ", which the system refused".into(),
    })]
    #[non_exhaustive]
    Memory {
        /// The bytes needed. For a search, it is what covering the whole map would take.
        needed: u64,
        /// The budget that was passed; `None` where the system refused first.
        budget: Option<u64>,
    },
    /// A [`Watch`](crate::Watch) asked for the work to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// The rule at fault, by its name in a rules file.
    pub fn rule(&self) -> Option<&'static str> {
        match self {
            Error::Input { rule, .. } => *rule,
            _ => None,
        }
    }

    /// The line at fault in a rules file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        match self {
            Error::Input { line, .. } => *line,
            _ => None,
        }
    }

    /// The net at fault in a layout, by its place among the query's nets, from 0.
    pub fn net(&self) -> Option<usize> {
        match self {
            Error::Input { net, .. } => *net,
            _ => None,
        }
    }

    /// The text of the error without its line and rule, for a caller that names those in its own way.
    pub fn problem(&self) -> String {
        self.to_string().split_off(prefix(self.line(), self.rule()).len())
    }

    pub(crate) fn input(message: impl Into<String>) -> Error {
        Error::Input { message: message.into(), rule: None, line: None, net: None }
    }

    pub(crate) fn limit(message: impl Into<String>) -> Error {
        Error::Limit { message: message.into(), weight: None }
    }

    pub(crate) fn in_rule(self, rule: &'static str) -> Error {
        self.placed(self.line(), Some(rule))
    }

    pub(crate) fn in_net(self, index: usize, name: &str) -> Error {
        let Error::Input { message, rule, line, .. } = self else { return self };
        Error::Input { message: format!("net {name:?}: {message}"), rule, line, net: Some(index) }
    }

    pub(crate) fn at_line(self, line: usize) -> Error {
        self.placed(Some(line), self.rule())
    }

    fn placed(&self, line: Option<usize>, rule: Option<&'static str>) -> Error {
        Error::Input { message: prefix(line, rule) + &self.problem(), rule, line, net: self.net() }
    }
}

fn prefix(line: Option<usize>, rule: Option<&str>) -> String {
    let line = line.map(|line| format!("line {line}: "));
    line.into_iter().chain(rule.map(|rule| format!("{rule}: "))).collect()
}

/// Why there is no route. As text: `start-blocked`, `goal-blocked`, `unreachable` or `over-max-cost`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Every start is closed. [`Router::closed_by`](crate::Router::closed_by) says by what.
    StartBlocked,
    /// Every goal is closed.
    GoalBlocked,
    /// Both ends are open, and the map or the rules keep them apart.
    Unreachable,
    /// No route costs as little as the query's `max_cost`. There may be a dearer one.
    OverMaxCost,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Reason::StartBlocked => "start-blocked",
            Reason::GoalBlocked => "goal-blocked",
            Reason::Unreachable => "unreachable",
            Reason::OverMaxCost => "over-max-cost",
        })
    }
}
