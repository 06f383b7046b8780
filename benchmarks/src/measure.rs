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

pub fn print_row(work: &str, peer: &str, measured: &str) {
    println!("| {work} | {peer} | {measured} |");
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

    /// Each case with its ratio.
    pub fn cases(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(ratio, case)| (&**case, *ratio))
    }

    /// Prints how many times as fast we are.
    pub fn print(&self, work: &str, peer: &str) {
        self.print_as(work, peer, ["as fast", "least"], |ratio| ratio);
    }

    /// Prints our time as a multiple of the peer's.
    pub fn print_time(&self, work: &str, peer: &str) {
        self.print_as(work, peer, ["the time", "most"], f64::recip);
    }

    /// The geometric mean, and the worst case if there are several.
    fn print_as(&self, work: &str, peer: &str, [unit, worst]: [&str; 2], shown: fn(f64) -> f64) {
        let (least, case) = self.0.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let [mean, least] = [self.mean(), *least].map(shown).map(times);
        match self.0.len() {
            1 => print_row(work, peer, &format!("{mean} {unit}")),
            _ => print_row(work, peer, &format!("{mean} {unit} ({worst} {least}: {case})")),
        }
    }
}

/// A ratio to two or three digits.
pub fn times(ratio: f64) -> String {
    let decimals = match ratio {
        10.0.. => 0,
        2.0.. => 1,
        0.1.. => 2,
        _ => 1 + (-ratio.log10()).ceil() as usize,
    };
    format!("{ratio:.decimals$}×")
}
