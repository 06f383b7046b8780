//! Runs work in a new process, whose peak memory is its own.

use std::process::{Command, ExitCode, Stdio};

use gridturn::Error;

use crate::maps::Maps;
use crate::measure::{duration, print_row, timed};
use crate::{growth, release, terrain, tours, vehicles};

pub struct Usage {
    pub time: f64,
    /// The most bytes that the process held during the work.
    pub peak: f64,
    /// The same, less what it held before.
    pub added: f64,
}

/// Measures work of some size, under rules as `release::rules` reads them.
type Probe = fn(&Maps, &str, usize) -> Result<Usage, Error>;

const PROBES: [(&str, Probe); 9] = [
    ("field", growth::one_field),
    ("count", growth::one_count),
    ("edit", growth::second_edit),
    ("sample", growth::one_sample),
    ("tour", tours::far_stops),
    ("nearby", tours::near_stops),
    ("pipeline", release::one_pipeline),
    ("walk", terrain::one_walk),
    ("drive", vehicles::some_drives),
];

/// The quickest of three runs, or of as many as begin within three seconds. An error is why gridturn refused.
pub fn alone(probe: &str, rules: &str, size: usize) -> Result<Usage, String> {
    let mut runs: Vec<Usage> = Vec::new();
    while runs.len() < 3 && runs.iter().map(|run| run.time).sum::<f64>() < 3.0 {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(std::env::args().skip(1))
            .args(["--probe", probe, rules, &size.to_string()])
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        if output.status.code() == Some(1) {
            return Err(format!("refused: {}", text.trim()));
        }
        assert!(output.status.success(), "{probe} of size {size}: {}", output.status);
        let figures: Vec<f64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        runs.push(Usage { time: figures[0], peak: figures[1], added: figures[2] });
    }
    Ok(runs.into_iter().min_by(|a, b| a.time.total_cmp(&b.time)).unwrap())
}

/// The new process's side of `alone`.
pub fn answer(maps: &Maps, arguments: &[String]) -> ExitCode {
    let (_, probe) = PROBES.iter().find(|(name, _)| *name == arguments[0]).unwrap();
    match probe(maps, &arguments[1], arguments[2].parse().unwrap()) {
        Ok(Usage { time, peak, added }) => {
            println!("{time} {peak} {added}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            println!("{error}");
            ExitCode::from(1)
        }
    }
}

pub fn watched<R>(work: impl FnOnce() -> Result<R, Error>) -> Result<(Usage, R), Error> {
    // Linux forgets the peak so far when it is sent this. Elsewhere the memory reads as 0.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
    let before = peak_bytes();
    let (time, result) = timed(work);
    let peak = peak_bytes();
    Ok((Usage { time, peak, added: (peak - before).max(0.0) }, result?))
}

fn peak_bytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    line.map_or(0.0, |line| 1024.0 * line.trim_end_matches("kB").trim().parse::<f64>().unwrap())
}

/// Prints a row with the peak memory of the whole process.
pub fn print_peak(work: &str, usage: Result<Usage, String>) {
    let measured = usage.map_or_else(|refusal| refusal, |usage| describe(usage.time, usage.peak));
    print_row(work, "", &measured);
}

pub fn describe(time: f64, bytes: f64) -> String {
    format!("{} and {:.1} MB", duration(time), bytes / 1e6)
}
