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

/// A time in seconds, and the result of the work.
pub type Run<R> = (f64, R);

/// The least times of two pieces of work that take turns, so that noise hits both.
pub fn interleaved<A, B>(
    mut one: impl FnMut() -> A,
    mut other: impl FnMut() -> B,
) -> (Run<A>, Run<B>) {
    in_turns(|| timed(&mut one), || timed(&mut other))
}

/// The same for work that reads the clock itself. Quick work gets up to 15 rounds, and slow work three or fewer.
pub fn in_turns<A, B>(
    mut one: impl FnMut() -> Run<A>,
    mut other: impl FnMut() -> Run<B>,
) -> (Run<A>, Run<B>) {
    let mut best = (one(), other());
    let mut spent = best.0.0 + best.1.0;
    for round in 1..15 {
        if spent > if round < 3 { 10.0 } else { 0.6 } {
            break;
        }
        let times = (one().0, other().0);
        (best.0.0, best.1.0) = (best.0.0.min(times.0), best.1.0.min(times.1));
        spent += times.0 + times.1;
    }
    best
}

/// Each of two answers may be 1e-6 from the true cost.
#[track_caller]
pub fn assert_close(ours: &[f64], theirs: &[f64]) {
    assert_eq!(ours.len(), theirs.len());
    for (at, (&a, &b)) in ours.iter().zip(theirs).enumerate() {
        assert!(a == b || (a - b).abs() <= 2e-6 * a.min(b), "answer {at} is {a} against {b}");
    }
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
            "  {case:<22} ours {:>10}   peer {:>10}   {:>7.2}× as fast",
            each(ours),
            each(peer),
            peer / ours
        );
        self.0.push((peer / ours, case.into()));
    }

    fn mean(&self) -> f64 {
        (self.0.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / self.0.len() as f64).exp()
    }

    /// Prints our time as a multiple of the peer's, with a limit on the geometric mean.
    pub fn print_time(&self, work: &str, peer: &str, limit: f64) {
        let target = format!("at most {limit}× the time");
        print_row(work, peer, &target, &self.multiples(), 1.0 / self.mean() <= limit);
    }

    /// The same with a limit that each case must keep.
    pub fn print_each_time(&self, work: &str, peer: &str, limit: f64) {
        let met = self.0.iter().all(|(ratio, _)| 1.0 / ratio <= limit);
        let target = format!("each at most {}× the time", (limit * 1e3).round() / 1e3);
        print_row(work, peer, &target, &self.multiples(), met);
    }

    /// The same with no target.
    pub fn print_plain_time(&self, work: &str, peer: &str) {
        println!("| {work} | {peer} | | {} | |", self.multiples());
    }

    fn multiples(&self) -> String {
        let multiple =
            |ratio: f64| format!("{:.1$}×", 1.0 / ratio, if ratio > 10.0 { 4 } else { 2 });
        let (least, case) = self.0.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        match self.0.len() {
            1 => format!("{} the time", multiple(*least)),
            _ => format!("{} the time (most {}, {case})", multiple(self.mean()), multiple(*least)),
        }
    }

    /// Prints a row whose targets are a geometric mean and a least ratio.
    pub fn print(
        &self,
        work: &str,
        peer: &str,
        target: &str,
        (mean_target, least_target): (f64, f64),
    ) {
        let mean = self.mean();
        let Some((least, case)) = self.0.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let measured = match self.0.len() {
            1 => format!("{mean:.1}×"),
            _ => format!("{mean:.1}× (least {least:.1}×, {case})"),
        };
        print_row(work, peer, target, &measured, mean >= mean_target && *least >= least_target);
    }
}
