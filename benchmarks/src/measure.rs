//! The clock, and the rows of the table.

use cpu_time::ProcessTime;

/// The processor time of some work in seconds, and its result. A busy neighbour disturbs it less than wall time.
pub fn timed<R>(work: impl FnOnce() -> R) -> (f64, R) {
    let started = ProcessTime::now();
    let result = std::hint::black_box(work());
    (started.elapsed().as_secs_f64(), result)
}

/// The least time of five runs, or of as many as begin within a second.
pub fn best_time<R>(mut work: impl FnMut() -> R) -> (f64, R) {
    let (mut best, result) = timed(&mut work);
    let mut spent = best;
    for _ in 1..5 {
        if spent < 1.0 {
            let (time, _) = timed(&mut work);
            (best, spent) = (best.min(time), spent + time);
        }
    }
    (best, result)
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.2} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

pub fn print_row(work: &str, peer: &str, target: &str, measured: &str, met: bool) {
    println!(
        "| {work} | {peer} | {target} | {measured} | {} |",
        if met { "met" } else { "**missed**" }
    );
}

/// How many times as fast as a peer we are, in several cases.
#[derive(Default)]
pub struct Ratios(Vec<(f64, String)>);

impl Ratios {
    /// Takes the two times for `items` pieces of work.
    pub fn add(&mut self, case: &str, items: usize, ours: f64, peer: f64) {
        let each = |time: f64| duration(time / items as f64);
        eprintln!(
            "  {case:<22} ours {:>10}   peer {:>10}   {:>6.1}×",
            each(ours),
            each(peer),
            peer / ours
        );
        self.0.push((peer / ours, case.into()));
    }

    /// Prints a row whose targets are a geometric mean and a least ratio.
    pub fn print(
        &self,
        work: &str,
        peer: &str,
        target: &str,
        (mean_target, least_target): (f64, f64),
    ) {
        let mean =
            (self.0.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / self.0.len() as f64).exp();
        let Some((least, case)) = self.0.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let measured = match self.0.len() {
            1 => format!("{mean:.1}×"),
            _ => format!("{mean:.1}× (least {least:.1}×, {case})"),
        };
        print_row(work, peer, target, &measured, mean >= mean_target && *least >= least_target);
    }
}
