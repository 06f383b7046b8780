//! Why a question has no answer.

use std::fmt;

use crate::Stats;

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
        /// What is wrong, and how to mend it.
        message: String,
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
    },
    /// The work needs more memory than the budget or the system gives.
    #[error("not enough memory: this needs about {}{}", Bytes(*.needed), match .budget {
        Some(budget) => format!(", and the budget is {}", Bytes(*budget)),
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
    pub(crate) fn input(message: impl Into<String>) -> Error {
        let message = message.into();
        Error::Input { message }
    }

    pub(crate) fn limit(message: impl Into<String>) -> Error {
        let message = message.into();
        Error::Limit { message }
    }
}

/// Why there is no route. As text: `start-blocked`, `goal-blocked` or `unreachable`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Every start is a wall, or too near one for the clearance.
    StartBlocked,
    /// Every goal is a wall, or too near one for the clearance.
    GoalBlocked,
    /// Both ends are open, and the map or the rules keep them apart.
    Unreachable,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Reason::StartBlocked => "start-blocked",
            Reason::GoalBlocked => "goal-blocked",
            Reason::Unreachable => "unreachable",
        })
    }
}

struct Bytes(u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
        match units.iter().find(|(size, _)| self.0 as f64 >= *size) {
            Some((size, unit)) => write!(f, "{:.1} {unit}", self.0 as f64 / size),
            None => write!(f, "{} bytes", self.0),
        }
    }
}
