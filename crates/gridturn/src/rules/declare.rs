//! Turns the declaration of the rules into a type, its setters and getters, and a list that front ends read.

use std::fmt::Display;

use super::Rules;
use crate::support::{Error, Result};

/// What a front end needs to offer one rule. [`Rules::all`] lists them.
#[derive(Debug)]
pub struct RuleInfo {
    pub(super) name: &'static str,
    pub(super) value_name: &'static str,
    pub(super) help: &'static str,
    pub(super) choices: &'static [&'static str],
    pub(super) role: Role,
    pub(super) read: fn(&mut Rules, &str) -> Result<()>,
    pub(super) write: fn(&Rules) -> Option<String>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Role {
    /// A rules file shows it even at its default.
    Always,
    Optional,
    ForQueries,
}

impl RuleInfo {
    /// Its name as a flag and in a rules file, such as `turn-cost`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// A word for its value in a help text, such as `PRICE`.
    pub fn value_name(&self) -> &'static str {
        self.value_name
    }

    /// One line on what it does, with no full stop.
    pub fn help(&self) -> &'static str {
        self.help.trim()
    }

    /// Every value that it can have, if they are a few names; otherwise none.
    pub fn choices(&self) -> &'static [&'static str] {
        self.choices
    }

    /// Whether it only stands in for something that a query leaves out, and is no rule of movement.
    pub fn is_for_queries(&self) -> bool {
        self.role == Role::ForQueries
    }

    /// Its value in some rules, as the text that [`Rules::with`] reads; `None` if it has none.
    pub fn value(&self, rules: &Rules) -> Option<String> {
        (self.write)(rules)
    }
}

impl Rules {
    /// Every rule, in the order of a rules file.
    pub fn all() -> &'static [RuleInfo] {
        super::RULES
    }

    /// Sets one rule by its name, from text. `_` may stand for `-` in the name, and `none` clears an optional rule.
    pub fn with(mut self, rule: &str, value: impl Display) -> Result<Rules> {
        let key = rule.trim().to_ascii_lowercase().replace('_', "-");
        let Some(info) = Rules::all().iter().find(|info| info.name == key) else {
            return Err(unknown("rule", rule, Rules::all().iter().map(RuleInfo::name)));
        };
        (info.read)(&mut self, value.to_string().trim())
            .map_err(|error| error.in_rule(info.name))?;
        Ok(self)
    }
}

pub(super) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), other);
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Error::input(match nearest.filter(|nearest| likeness(nearest) > 0.7) {
        Some(nearest) => format!("unknown {what} {name:?}; did you mean {nearest:?}?"),
        None => format!("unknown {what} {name:?}; the {what}s are {}", known.join(", ")),
    })
}

/// A rule is its help, its name and that of its value, its getter and setter, its type, the
/// [`Form`](super::values::Form) that reads, checks and writes it, its default, and perhaps a [`Role`].
macro_rules! rules {
    ($(#[doc = $help:literal] $name:literal $value:literal, $field:ident, $setter:ident:
        $type:ty as $form:ty = $default:expr $(, $role:ident)?;)*) => {
        /// How a route may move and what that costs.
        ///
        /// Each rule has a getter and a typed setter. [`Rules::with`] sets one by the name and the text
        /// that it has on the command line and in a rules file.
        ///
        /// ```
        /// use gridturn::{Corners, Rules};
        ///
        /// let rules = Rules::preset("octile")?.with_max_turn(45)?.with_corners(Corners::Cut)?;
        /// let rules = rules.with("turn-cost", "45=2.5")?;
        /// assert_eq!((rules.headings().len(), rules.max_turn()), (8, 45.0));
        /// # Ok::<(), gridturn::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        pub struct Rules {
            $(pub(crate) $field: $type,)*
        }

        impl Default for Rules {
            fn default() -> Rules {
                Rules { $($field: $default,)* }
            }
        }

        impl Rules {$(
            #[doc = concat!($help, " (`", $name, "`).")]
            pub fn $field(&self) -> rules!(@lent $field $type) {
                rules!(@lend $field self.$field)
            }

            #[doc = concat!("Sets [`Rules::", stringify!($field), "`].")]
            pub fn $setter(mut self, value: impl Into<$type>) -> crate::support::Result<Rules> {
                let value = <$form as values::Form<$type>>::checked(value.into());
                self.$field = value.map_err(|error| error.in_rule($name))?;
                Ok(self)
            }
        )*}

        static RULES: &[RuleInfo] = &[$(RuleInfo {
            name: $name,
            value_name: $value,
            help: $help,
            choices: <$form as values::Form<$type>>::CHOICES,
            role: rules!(@role $($role)?),
            read: |rules, text| {
                rules.$field = <$form as values::Form<$type>>::checked(<$form as values::Form<$type>>::read(text)?)?;
                Ok(())
            },
            write: |rules| <$form as values::Form<$type>>::write(&rules.$field),
        }),*];
    };
    (@role) => { declare::Role::Optional };
    (@role always) => { declare::Role::Always };
    (@role for_queries) => { declare::Role::ForQueries };
    (@lent headings $type:ty) => { &[Heading] };
    (@lent $field:ident $type:ty) => { $type };
    (@lend headings $value:expr) => { &$value };
    (@lend $field:ident $value:expr) => { Clone::clone(&$value) };
}
pub(super) use rules;
