//! How time and memory grow with the map.

use std::process::Command;

use gridturn::{CountQuery, Field, FieldQuery, Grid, Query, Router, Rules};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::counts::city;
use crate::maps::{Maps, scattered};
use crate::measure::{best_time, duration, print_row, timed};

/// Each has ten times the cells of the one before.
const SIDES: [usize; 3] = [1000, 3162, 10_000];

pub fn per_cell(_: &Maps) {
    for work in ["field", "count"] {
        // Each size runs in a new process, whose peak memory is its own.
        let run = |side: usize| {
            let output = Command::new(std::env::current_exe().unwrap())
                .args(["--probe", work, &side.to_string()])
                .output()
                .unwrap();
            let figures: Vec<f64> = String::from_utf8_lossy(&output.stdout)
                .split_whitespace()
                .map(|figure| figure.parse().unwrap())
                .collect();
            (figures[0] * 1e9 / (side * side) as f64, figures[1] / (side * side) as f64)
        };
        let figures =
            SIDES.map(|side| (0..3).map(|_| run(side)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap());
        let met = figures
            .windows(2)
            .all(|pair| pair[1].0 <= 1.5 * pair[0].0 && pair[1].1 <= 1.5 * pair[0].1);
        let measured =
            figures.map(|(time, bytes)| format!("{time:.2} ns and {bytes:.2} B")).join("; ");
        print_row(
            &format!("a first {work}, for each cell of 1000², 3162² and 10,000²"),
            "ours on a tenth of the cells",
            "within 1.5×",
            &measured,
            met,
        );
    }
}

/// Prints the time of one field or count, and the memory that it adds at its peak to the process's.
pub fn probe(arguments: &[String]) {
    let side: usize = arguments[1].parse().unwrap();
    let (grid, preset) = if arguments[0] == "field" {
        (scattered(side, 0.1, &mut StdRng::seed_from_u64(5)), "racetrack")
    } else {
        let (walls, no_turn) = city(side);
        (
            Grid::new(side, side)
                .unwrap()
                .with_blocked(&walls)
                .unwrap()
                .with_no_turn(&no_turn)
                .unwrap(),
            "pedestrian",
        )
    };
    let router = Router::new(grid, Rules::preset(preset).unwrap()).unwrap();
    // Linux forgets the peak so far when it is sent this. Elsewhere the memory reads as 0.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
    let before = peak_bytes();
    let (time, ()) = timed(|| match preset {
        "racetrack" => {
            let field: Field = router.field(&FieldQuery::from([(0, 0)])).unwrap();
            assert!(field.get(&[side - 1, side - 1]).is_some());
        }
        _ => assert_ne!(router.count(&CountQuery::new()).unwrap().to_u64(), Some(0)),
    });
    println!("{time} {}", peak_bytes().saturating_sub(before));
}

fn peak_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    line.map_or(0, |line| 1024 * line.trim_end_matches("kB").trim().parse::<u64>().unwrap())
}

pub fn short_route(_: &Maps) {
    let [small, huge] = [100, 10_000].map(|side| {
        let mut router =
            Router::new(Grid::new(side, side).unwrap(), Rules::preset("racetrack").unwrap())
                .unwrap();
        // The same obstacle, at the same place in a tile, in the middle of either map.
        let at = side / 16 * 8;
        router.block((0..30).map(|along| (at + along, at + 30 - along))).unwrap();
        let query = Query::new().from((at + 5, at + 5)).to((at + 25, at + 25));
        let (time, cost) =
            best_time(|| (0..1000).map(|_| router.route(&query).unwrap().cost()).sum::<f64>());
        (time / 1000.0, cost)
    });
    assert_eq!(small.1, huge.1);
    let measured = format!("{} against {}", duration(huge.0), duration(small.0));
    print_row(
        "a short route on 10,000×10,000",
        "ours on 100×100",
        "the same",
        &measured,
        huge.0 <= 1.5 * small.0,
    );
}
