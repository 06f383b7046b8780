//! The rows for the JavaScript package. Node is handed the same maps and pairs that are timed here.

use std::io::Write;
use std::process::{Command, Stdio};

use gridturn::{Algorithm, FieldQuery, Rules};

use crate::maps::{Board, Maps, Pair, mask, route_costs};
use crate::measure::{Ratios, Run, assert_close, best_time, print_row};

/// Fewer than for the other peers, since this one takes up to a second for a route.
const PAIRS: usize = 25;

pub fn package(maps: &Maps) {
    let (mut peer, mut routes, mut fields) = (Vec::new(), Vec::new(), Vec::new());
    for (board, pairs) in maps.scenarios(PAIRS) {
        let router = board.router(&Rules::preset("octile").unwrap());
        let route = best_time(|| route_costs(&router, &pairs, Algorithm::Auto));
        let field = best_time(|| router.field::<f64>(&FieldQuery::to([pairs[0].1])).unwrap());
        let [our_route, their_route, our_field] = &in_node(board, &pairs)[..] else { panic!() };
        assert_close(&our_route.1, &route.1);
        assert_close(&our_route.1, &their_route.1);
        assert_close(&our_field.1, &[field.1.values().iter().filter(|it| it.is_finite()).sum()]);
        peer.push((&board.name, pairs.len(), our_route.0, their_route.0));
        routes.push((&board.name, pairs.len(), our_route.0, route.0));
        fields.push((&board.name, 1, our_field.0, field.0));
    }
    let ratios = |cases: Vec<(&String, usize, f64, f64)>| {
        let mut ratios = Ratios::default();
        for (name, items, ours, theirs) in cases {
            ratios.add(name, items, ours, theirs);
        }
        ratios
    };
    ratios(peer).print("octile routes in Node", "PathFinding.js's A*");
    ratios(routes).print_time("octile routes in Node", "ours, native");
    ratios(fields).print_time("octile fields in Node", "ours, native");

    let size = node("size.js", "").trim().parse::<f64>().unwrap() / 1e3;
    print_row("the JavaScript package, gzipped", "", &format!("{size:.0} kB"));
}

fn in_node(board: &Board, pairs: &[Pair]) -> Vec<Run<Vec<f64>>> {
    let (rows, cols) = (board.grid.rows(), board.grid.cols());
    let walls = mask(rows, cols, |row, col| board.grid.is_blocked((row, col)));
    let pairs = Vec::from_iter(pairs.iter().map(|(a, b)| [[a.row, a.col], [b.row, b.col]]));
    let run = |line: &str| {
        let mut numbers = line.split(' ').map(|word| word.parse().unwrap());
        (numbers.next().unwrap(), numbers.collect())
    };
    node("octile.js", &format!("[{rows}, {cols}, {walls:?}, {pairs:?}]")).lines().map(run).collect()
}

fn node(script: &str, input: &str) -> String {
    let mut node = Command::new("node")
        .arg(format!("{}/javascript/{script}", env!("CARGO_MANIFEST_DIR")))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("these rows need Node");
    node.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success(), "{script}: {}", output.status);
    String::from_utf8(output.stdout).unwrap()
}
