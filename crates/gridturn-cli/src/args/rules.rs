//! The flags that choose the rules.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use gridturn::{RuleInfo, Rules};

use super::Names;

#[derive(Args)]
#[command(next_help_heading = "Rules (flags override the file, and the file the preset)")]
pub struct RuleArgs {
    /// Start from a built-in set of rules
    #[arg(long, value_name = "NAME", value_parser = Names(Rules::presets().collect()))]
    preset: Option<String>,
    /// Read rules from a TOML file, such as `gridturn rules` prints
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    #[command(flatten)]
    flags: RuleFlags,
}

/// The rules that flags gave, by name. The library lists the rules and reads their values, so that a
/// flag and the same key in a rules file cannot come to differ.
struct RuleFlags(Vec<(&'static str, String)>);

/// What only stands in for a part of a query is a flag of the commands that have that part.
fn flagged() -> impl Iterator<Item = &'static RuleInfo> {
    Rules::all().iter().filter(|rule| !rule.is_for_queries())
}

impl Args for RuleFlags {
    fn augment_args(command: Command) -> Command {
        command.args(flagged().map(|rule| {
            let default = rule.value(&Rules::default()).map(|value| format!(" (default {value})"));
            let flag = Arg::new(rule.name()).long(rule.name()).value_name(rule.value_name());
            let flag = flag.help(rule.help().to_owned() + &default.unwrap_or_default());
            match rule.choices() {
                // A table by grade may begin with a minus sign.
                [] => flag.allow_hyphen_values(true),
                choices => flag.value_parser(Names(choices.to_vec())),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        RuleFlags::augment_args(command)
    }
}

impl FromArgMatches for RuleFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<RuleFlags, clap::Error> {
        let given = |name| Some((name, matches.get_one::<String>(name)?.clone()));
        Ok(RuleFlags(flagged().map(RuleInfo::name).filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        RuleFlags::from_arg_matches(matches).map(|more| self.0.extend(more.0))
    }
}

impl RuleArgs {
    /// The rules in force.
    pub fn resolve(&self) -> Result<Rules> {
        let mut rules = self.preset.as_deref().map_or(Ok(Rules::default()), Rules::preset)?;
        if let Some(path) = &self.rules {
            rules = gridturn_io::load_rules(path, rules)?;
        }
        for (rule, value) in &self.flags.0 {
            rules = rules.with(rule, value)?;
        }
        rules.validate()?;
        Ok(rules)
    }
}
