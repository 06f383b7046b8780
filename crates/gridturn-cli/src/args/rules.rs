//! The flags that choose the rules.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use gridturn::Rules;

use super::Names;

/// Declares one flag for each rule. The library reads the values, so that a flag and the same key
/// in a rules file cannot come to differ.
macro_rules! rule_flags {
    ($($(#[$attr:meta])* $field:ident: $value:literal,)*) => {
        #[derive(Args)]
        #[command(next_help_heading = "Rules (flags override the file, and the file the preset)")]
        pub struct RuleArgs {
            /// Start from a built-in set of rules
            #[arg(long, value_name = "NAME", value_parser = Names(Rules::presets().collect()))]
            preset: Option<String>,
            /// Read rules from a TOML file, such as `gridturn rules` prints
            #[arg(long, value_name = "FILE")]
            pub rules: Option<PathBuf>,
            $(
                $(#[$attr])*
                #[arg(long, value_name = $value, allow_negative_numbers = true)]
                $field: Option<String>,
            )*
        }

        impl RuleArgs {
            fn flags(&self) -> impl Iterator<Item = (&str, &String)> {
                let flags = [$((stringify!($field), &self.$field)),*];
                flags.into_iter().filter_map(|(rule, value)| Some((rule, value.as_ref()?)))
            }
        }
    };
}

rule_flags! {
    /// The ways a step may go: 4, 8, 16, or a list such as E,SE,S (default 4)
    headings: "SET",
    /// The cost of one unit of length at weight 1 (default 1)
    step_cost: "COST",
    /// The price of 90° of turning, or brackets such as 45=5,90=20 (default 0)
    turn_cost: "PRICE",
    /// Forbid turns sharper than this (default 180)
    max_turn: "DEGREES",
    /// Whether a diagonal needs both side cells open (the default), one or neither
    #[arg(value_parser = Names(vec!["avoid", "touch", "cut"]))]
    corners: "HOW",
    /// Whether a step pays the entered cell's weight (the default) or the mean of both ends
    #[arg(value_parser = Names(vec!["enter", "mean"]))]
    charge: "HOW",
    /// The fewest steps in a straight run
    min_run: "STEPS",
    /// The most steps in a straight run
    max_run: "STEPS",
    /// Replaces --min-run for the first and the last run
    min_end_run: "STEPS",
    /// The end cells in which a route may turn (default both)
    #[arg(value_parser = Names(vec!["both", "start", "goal", "none"]))]
    end_turns: "WHERE",
    /// Close the cells within this many cells of a wall
    clearance: "CELLS",
    /// The same in the map's own units
    clearance_distance: "DISTANCE",
    /// What makes a route best, for `route` and `batch` (default cost)
    #[arg(value_parser = Names(vec!["cost", "turns", "cost-then-turns"]))]
    minimize: "WHAT",
}

impl RuleArgs {
    /// The rules in force.
    pub fn resolve(&self) -> Result<Rules> {
        let mut rules = self.preset.as_deref().map_or(Ok(Rules::default()), Rules::preset)?;
        if let Some(path) = &self.rules {
            rules = gridturn_io::load_rules(path, rules)?;
        }
        for (rule, value) in self.flags() {
            // The library's message begins with the rule's name, which is the flag's too.
            rules = rules.with(rule, value).map_err(|error| anyhow!("--{error}"))?;
        }
        rules.validate()?;
        Ok(rules)
    }
}
