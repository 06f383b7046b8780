//! `batch`: order, threads, and bad queries among good ones.

use crate::support::{Run, Sandbox, is_close, open_map};

/// Enough queries for several chunks, each with a cost that gives away its place.
fn many_queries() -> (Sandbox, Vec<usize>) {
    let goals: Vec<_> = (0..1500).map(|place| (place * 7 % 20, place * 11 % 29)).collect();
    let rows: String = goals.iter().map(|(row, col)| format!("0,0,{row},{col}\n")).collect();
    let sandbox = Sandbox::new()
        .with("map.txt", open_map(20, 29))
        .with("queries.csv", format!("from_row,from_col,to_row,to_col\n{rows}"));
    (sandbox, goals.iter().map(|(row, col)| row + col).collect())
}

#[test]
fn results_keep_their_order_on_any_number_of_threads() {
    let (sandbox, costs) = many_queries();
    let run = |threads: usize| {
        sandbox.run(&format!("batch map.txt queries.csv --json --with-cells --threads {threads}"))
    };
    let alone = run(1).exits(0);
    assert_eq!(alone.stderr, "", "a progress bar is for a terminal only");
    let lines = alone.json_lines();
    assert_eq!(lines.len(), costs.len());
    for (line, cost) in lines.iter().zip(costs) {
        assert_eq!(line["cost"], cost);
        assert_eq!(line["cells"].as_array().unwrap().len(), cost + 1);
    }
    for threads in [0, 3, usize::MAX] {
        assert!(run(threads).exits(0).stdout == alone.stdout, "{threads} threads");
    }
}

#[test]
fn a_batch_that_prepares_prints_the_same_on_any_number_of_threads() {
    // Walls that are open at alternate ends make distance a poor guide.
    let open = ".".repeat(63);
    let wall = |row: usize| match row % 16 {
        7 => format!("{}.\n", "#".repeat(63)),
        15 => format!(".{}\n", "#".repeat(63)),
        _ => format!("{open}.\n"),
    };
    let query = |at: usize| format!("{},{},{},{}\n", at % 7, at % 61, 56 + at % 5, at * 7 % 64);
    let sandbox = Sandbox::new()
        .with("map.txt", (0..63).map(wall).collect::<String>())
        .with("queries.csv", (0..700).map(query).collect::<String>());
    let batch = "batch map.txt queries.csv --headings 8 --turn-cost 1";
    let run = |flags: &str| sandbox.run(&format!("{batch} {flags}")).exits(0);
    assert!(run("--with-cells --threads 1").stdout == run("--with-cells --threads 2").stdout);
    let (prepared, plain) = (run("-q --stats"), run("-q --stats --algorithm astar"));
    assert!(prepared.stderr.contains("with landmarks"), "{}", prepared.stderr);
    assert!(!plain.stderr.contains("with landmarks"));
    let costs = |run: &Run| Vec::from_iter(run.stdout.lines().map(|line| line.parse().unwrap()));
    assert!(costs(&prepared).into_iter().zip(costs(&plain)).all(|(a, b)| is_close(a, b)));
}

#[test]
fn a_bad_query_spoils_only_its_own_line() {
    let sandbox = Sandbox::new().with("map.txt", "..#.\n").with(
        "queries.csv",
        "from_row,from_col,to_row,to_col\n0,0,0,1\n0,x,0,1\n0,0,0,3\n0,0,5,0\n0,1,0,1\n",
    );
    let lines = sandbox.run("batch map.txt queries.csv --json").exits(2).json_lines();
    assert_eq!(lines.len(), 5);
    assert_eq!(lines[0]["cost"], 1);
    assert!(lines[1]["error"].as_str().unwrap().starts_with("queries.csv: line 3: "));
    assert_eq!(lines[2]["reason"], "unreachable");
    assert!(lines[3]["error"].as_str().unwrap().starts_with("queries.csv: line 5: "));
    assert_eq!(lines[4]["cost"], 0);
}
