//! The rules of movement, and how each is read from text.

mod file;

use std::fmt::Display;

use crate::error::{Error, Result};
use crate::heading::Angle;
use crate::{Heading, Pose};

/// An enum whose variants are read from and written as the names given.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$attr:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($(#[$attr])* $variant,)* }

        impl std::str::FromStr for $name {
            type Err = crate::Error;

            fn from_str(text: &str) -> Result<Self, crate::Error> {
                match text.trim().to_ascii_lowercase().replace('_', "-").as_str() {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(crate::Error::input(format!("{text:?} is not one of {}", [$($text),*].join(", ")))),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}
pub(crate) use named;

named! {
    /// How many of the two cells beside a diagonal step must be open: both, one or neither.
    Corners { #[default] Avoid = "avoid", Touch = "touch", Cut = "cut", }
}

named! {
    /// Whether the cell that a step leaves counts toward its weight.
    Charge { #[default] Enter = "enter", Mean = "mean", }
}

named! {
    /// The end cells in which a route may turn.
    EndTurns { #[default] Both = "both", Start = "start", Goal = "goal", None = "none", }
}

named! {
    /// What makes one route better than another.
    Minimize { #[default] Cost = "cost", Turns = "turns", CostThenTurns = "cost-then-turns", }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TurnCost {
    /// The price of 90°, and of other angles in proportion.
    PerRightAngle(f64),
    /// Pairs of an angle and the price of the turns up to it, by rising angle.
    Brackets(Vec<(f64, f64)>),
}

/// How a route may move and what that costs.
///
/// Each rule is set by the name and the value that it has on the command line and in a rules file:
///
/// | rule | default | values |
/// | --- | --- | --- |
/// | `headings` | `4` | `4`, `8`, `16`, or a list such as `E,SE,S` |
/// | `step-cost` | `1` | the cost of one unit of length at weight 1 |
/// | `turn-cost` | `0` | the price of 90°, or brackets such as `45=5,90=20` |
/// | `max-turn` | `180` | the sharpest turn, in degrees |
/// | `corners` | `avoid` | `avoid`, `touch`, `cut` |
/// | `charge` | `enter` | `enter`, `mean` |
/// | `min-run`, `max-run`, `min-end-run` | `none` | steps in a straight run, up to 1000 |
/// | `end-turns` | `both` | `both`, `start`, `goal`, `none` |
/// | `clearance`, `clearance-distance` | `0` | the distance kept from walls, in cells or map units |
/// | `minimize` | `cost` | `cost`, `turns`, `cost-then-turns` |
/// | `from`, `to`, `modulus` | `none` | defaults for queries that give none |
///
/// ```
/// use gridturn::Rules;
///
/// let rules = Rules::preset("octile")?.with("max-turn", 45)?.with("turn-cost", "45=2.5")?;
/// assert_eq!(rules.headings().len(), 8);
/// # Ok::<(), gridturn::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub(crate) headings: Vec<Heading>,
    pub(crate) step_cost: f64,
    pub(crate) turn_cost: TurnCost,
    pub(crate) max_turn: f64,
    pub(crate) corners: Corners,
    pub(crate) charge: Charge,
    pub(crate) min_run: Option<usize>,
    pub(crate) max_run: Option<usize>,
    pub(crate) min_end_run: Option<usize>,
    pub(crate) end_turns: EndTurns,
    pub(crate) clearance: f64,
    pub(crate) clearance_distance: f64,
    pub(crate) minimize: Minimize,
    pub(crate) start: Option<Pose>,
    pub(crate) goal: Option<Pose>,
    pub(crate) modulus: Option<u64>,
}

const MAX_RUN: usize = 1000;

/// Lets a limit such as 26.565 mean the knight's angle, 26.56505…°.
const ANGLE_SLACK: f64 = 1e-4;

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            headings: every(4),
            step_cost: 1.0,
            turn_cost: TurnCost::PerRightAngle(0.0),
            max_turn: 180.0,
            corners: Corners::default(),
            charge: Charge::default(),
            min_run: None,
            max_run: None,
            min_end_run: None,
            end_turns: EndTurns::default(),
            clearance: 0.0,
            clearance_distance: 0.0,
            minimize: Minimize::default(),
            start: None,
            goal: None,
            modulus: None,
        }
    }
}

impl Rules {
    /// Sets one rule. `_` may stand for `-` in its name, and `none` clears an optional rule.
    pub fn with(mut self, rule: &str, value: impl Display) -> Result<Rules> {
        let key = rule.trim().to_ascii_lowercase().replace('_', "-");
        match self.set(&key, value.to_string().trim()) {
            Ok(true) => Ok(self),
            Ok(false) => Err(unknown("rule", rule, self.entries().map(|(key, _)| key))),
            Err(cause) => Err(Error::input(format!("{key}: {cause}"))),
        }
    }

    /// Checks that the rules agree with one another. A router does this when it is built.
    pub fn validate(&self) -> Result<()> {
        if self.max_run == Some(0) {
            return Err(Error::input("max-run 0 allows no step; leave it out for no limit"));
        }
        for (name, shortest) in [("min-run", self.min_run), ("min-end-run", self.min_end_run)] {
            if let Some((shortest, longest)) = shortest.zip(self.max_run).filter(|(a, b)| a > b) {
                return Err(Error::input(format!(
                    "{name} {shortest} is above max-run {longest}, so no run could meet both"
                )));
            }
        }
        Ok(())
    }

    /// The headings that a route may take, clockwise from east.
    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// The modulus of counts that name none.
    pub fn modulus(&self) -> Option<u64> {
        self.modulus
    }

    /// Returns whether `key` names a rule.
    fn set(&mut self, key: &str, text: &str) -> Result<bool> {
        match key {
            "headings" => self.headings = headings(text)?,
            "step-cost" => self.step_cost = amount(text)?,
            "turn-cost" => self.turn_cost = turn_cost(text)?,
            "max-turn" => self.max_turn = amount(text)?,
            "corners" => self.corners = text.parse()?,
            "charge" => self.charge = text.parse()?,
            "min-run" => self.min_run = optional(text, run)?,
            "max-run" => self.max_run = optional(text, run)?,
            "min-end-run" => self.min_end_run = optional(text, run)?,
            "end-turns" => self.end_turns = text.parse()?,
            "clearance" => self.clearance = amount(text)?,
            "clearance-distance" => self.clearance_distance = amount(text)?,
            "minimize" => self.minimize = text.parse()?,
            "from" => self.start = optional(text, str::parse)?,
            "to" => self.goal = optional(text, str::parse)?,
            "modulus" => self.modulus = optional(text, modulus)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The fewest steps in a run that is, or is not, the first or the last.
    pub(crate) fn shortest_run(&self, at_end: bool) -> usize {
        self.min_end_run.filter(|_| at_end).or(self.min_run).unwrap_or(1).max(1)
    }

    pub(crate) fn is_too_sharp(&self, angle: Angle) -> bool {
        angle.degrees() > self.max_turn + ANGLE_SLACK
    }

    pub(crate) fn turns_at_start(&self) -> bool {
        matches!(self.end_turns, EndTurns::Both | EndTurns::Start)
    }

    pub(crate) fn turns_at_goal(&self) -> bool {
        matches!(self.end_turns, EndTurns::Both | EndTurns::Goal)
    }
}

/// The place of the bracket that prices `angle`, if one does.
pub(crate) fn bracket_of(brackets: &[(f64, f64)], angle: Angle) -> Option<usize> {
    brackets.iter().position(|(limit, _)| angle.degrees() <= limit + ANGLE_SLACK)
}

pub(crate) fn check_modulus(modulus: u64) -> Result<u64> {
    match (1..=1 << 63).contains(&modulus) {
        true => Ok(modulus),
        false => Err(bad_modulus(modulus)),
    }
}

fn bad_modulus(value: impl Display) -> Error {
    Error::input(format!("a modulus is a whole number from 1 to 2^63, not {value}"))
}

fn modulus(text: &str) -> Result<u64> {
    check_modulus(text.parse().map_err(|_| bad_modulus(text))?)
}

fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), other);
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Error::input(match nearest.filter(|nearest| likeness(nearest) > 0.7) {
        Some(nearest) => format!("unknown {what} {name:?}; did you mean {nearest:?}?"),
        None => format!("unknown {what} {name:?}; the {what}s are {}", known.join(", ")),
    })
}

fn every(count: usize) -> Vec<Heading> {
    Heading::ALL.iter().copied().step_by(16 / count).collect()
}

fn headings(text: &str) -> Result<Vec<Heading>> {
    match text.parse::<f64>() {
        Ok(count) if [4.0, 8.0, 16.0].contains(&count) => Ok(every(count as usize)),
        Ok(_) => Err(Error::input(format!("{text} is not 4, 8, 16 or a list such as E,SE,S"))),
        Err(_) => {
            let mut list = text.split(',').map(str::parse).collect::<Result<Vec<Heading>>>()?;
            list.sort();
            list.dedup();
            Ok(list)
        }
    }
}

fn amount(text: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        // `abs` turns −0 into 0.
        Ok(value) if value >= 0.0 && value.is_finite() => Ok(value.abs()),
        Ok(value) if value < 0.0 => {
            Err(Error::input(format!("{text} is negative; it must be 0 or more")))
        }
        Ok(_) => Err(Error::input(format!("{text} is not finite"))),
        Err(_) => Err(Error::input(format!("{text:?} is not a number"))),
    }
}

fn turn_cost(text: &str) -> Result<TurnCost> {
    if !text.contains('=') {
        return amount(text).map(TurnCost::PerRightAngle);
    }
    let bracket = |part: &str| match part.split_once('=') {
        Some((angle, price)) => Ok((amount(angle)?, amount(price)?)),
        None => Err(Error::input(format!(
            "{part:?} is not a bracket: write ANGLE=PRICE, as in 45=5,90=20"
        ))),
    };
    let mut brackets = text.split(',').map(bracket).collect::<Result<Vec<_>>>()?;
    brackets.sort_by(|a, b| a.0.total_cmp(&b.0));
    match brackets.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(Error::input(format!("the angle {} has two prices", pair[0].0))),
        None => Ok(TurnCost::Brackets(brackets)),
    }
}

fn run(text: &str) -> Result<usize> {
    match amount(text)? {
        steps if steps.fract() != 0.0 => {
            Err(Error::input(format!("{text} is not a whole number of steps")))
        }
        steps if steps > MAX_RUN as f64 => {
            Err(Error::input(format!("{text} is above the limit of {MAX_RUN} steps")))
        }
        steps => Ok(steps as usize),
    }
}

fn optional<T>(text: &str, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    (!text.eq_ignore_ascii_case("none")).then(|| read(text)).transpose()
}
