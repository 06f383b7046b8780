//! When the world around the command fails, it ends cleanly and spoils no file.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::sync::Arc;

use signal_hook::consts::{SIGABRT, SIGINT};

use crate::support::{GRIDTURN, Run, Sandbox, open_map};

const EVERY_KIND_OF_OUTPUT: [&str; 13] = [
    "route map.txt",
    "route map.txt --json",
    "count map.txt --cheapest -q",
    "field map.txt --to 0,0 -q",
    "corridor map.txt",
    "check map.txt route.csv",
    "batch map.txt queries.csv",
    "matrix map.txt --from 0,0 --to 1,1",
    "alternatives map.txt --count 1",
    "layout map.txt queries.csv",
    "rules",
    "completions bash",
    "--help",
];

fn sandbox(side: usize) -> Sandbox {
    Sandbox::new()
        .with("map.txt", open_map(side, side))
        .with("route.csv", "row,col\n0,0\n0,1\n")
        .with("queries.csv", "from_row,from_col,to_row,to_col\n0,0,1,1\n")
        .with("old.csv", "earlier")
}

#[track_caller]
fn assert_untouched(sandbox: &Sandbox) {
    assert_eq!(fs::read_to_string(sandbox.path().join("old.csv")).unwrap(), "earlier");
    assert_eq!(file_count(sandbox), 4, "a file was left behind");
}

fn file_count(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path()).unwrap().count()
}

fn closed_pipe() -> Stdio {
    io::pipe().unwrap().1.into()
}

fn full_disk() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

/// Runs the command after some lines of shell, such as `ulimit`.
fn run_after(sandbox: &Sandbox, prelude: &str, args: &str) -> Run {
    Run::of(sandbox.program("sh").args(["-c", &format!("{prelude}; exec \"$0\" {args}"), GRIDTURN]))
}

/// Starts the command with its output piped, and sure to hear Ctrl-C.
fn spawn(sandbox: &Sandbox, args: &str) -> Child {
    // A background job ignores SIGINT and hands that on. A handler is not handed on.
    signal_hook::flag::register_conditional_default(SIGINT, Arc::new(true.into())).unwrap();
    sandbox.command(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    Run::of(Sandbox::new().program("sh").args(["-c", &kill])).exits(0);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = sandbox(4);
    for args in EVERY_KIND_OF_OUTPUT {
        let run = Run::of(sandbox.command(args).stdout(closed_pipe())).exits(0);
        assert_eq!(run.stderr, "", "{args}");
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_files() {
    let sandbox = sandbox(4);
    let mut no_route = sandbox.command("route map.txt --headings E -o none.json");
    Run::of(no_route.stdout(closed_pipe())).exits(1);
    assert!(sandbox.path().join("none.json").exists());
    Run::of(sandbox.command("route missing.txt").stderr(closed_pipe())).exits(2);
}

#[test]
fn a_full_disk_behind_standard_output_is_an_error() {
    let sandbox = sandbox(4);
    for args in EVERY_KIND_OF_OUTPUT {
        let run = Run::of(sandbox.command(args).stdout(full_disk())).exits(2);
        assert!(run.stderr.starts_with("error: standard output: No space"), "{args}: {run:?}");
    }
    Run::of(sandbox.command("route map.txt").stdout(full_disk()).stderr(full_disk())).exits(2);
}

#[test]
fn a_write_that_fails_part_way_leaves_the_earlier_file() {
    let sandbox = sandbox(100);
    let run = run_after(&sandbox, "trap '' XFSZ; ulimit -f 1", "field map.txt --to 0,0 -o old.csv");
    assert!(run.exits(2).stderr.starts_with("error: old.csv: "));
    assert_untouched(&sandbox);
}

#[test]
fn a_bad_output_is_refused_before_any_is_written() {
    let sandbox = sandbox(4);
    for bad in ["missing/route.json", "route.xyz", "route.npy"] {
        let run = sandbox.run(&format!("route map.txt -o old.csv -o {bad}")).exits(2);
        assert!(run.stderr.contains(bad) && run.stdout.is_empty(), "{run:?}");
        assert_untouched(&sandbox);
    }
}

#[test]
fn no_input_is_overwritten() {
    let inputs = [("map.json", "[[0, 0]]"), ("route.json", r#"{"cells": [[0, 0], [0, 1]]}"#)];
    let sandbox =
        inputs.iter().fold(Sandbox::new(), |sandbox, (name, text)| sandbox.with(name, text));
    for args in [
        "route map.json -o ./map.json",
        "route - -o map.json < map.json",
        "check map.json route.json -o route.json",
    ] {
        run_after(&sandbox, "true", args).exits(2);
    }
    for (name, text) in inputs {
        assert_eq!(fs::read_to_string(sandbox.path().join(name)).unwrap(), text);
    }
}

#[test]
fn work_beyond_the_memory_is_refused() {
    let sandbox = sandbox(2000);
    let field = "field map.txt --to 0,0 --headings 16 --by-heading";
    let over_budget = sandbox.run(&format!("{field} --max-memory 100M")).exits(2);
    assert!(over_budget.stderr.contains("--max-memory"), "{over_budget:?}");
    let over_limit = run_after(&sandbox, "ulimit -v 300000", field).exits(2);
    assert!(over_limit.stderr.contains("not enough memory"), "{over_limit:?}");
}

#[test]
fn a_picture_beyond_the_memory_is_refused() {
    let sandbox = sandbox(2000);
    for picture in ["map.png", "map.svg"] {
        let route = format!("route map.txt --to 0,1 -o {picture}");
        let over_budget = sandbox.run(&format!("{route} --max-memory 100M"));
        for run in [over_budget, run_after(&sandbox, "ulimit -v 100000", &route)] {
            assert!(run.exits(2).stderr.starts_with(&format!("error: {picture}: not enough")));
        }
        assert_untouched(&sandbox);
    }
}

#[test]
fn queries_and_routes_beyond_the_memory_are_refused() {
    let sandbox = sandbox(4)
        .with("queries.csv", "0,0,1,1\n".repeat(50_000))
        .with("route.csv", "0,0\n0,1\n".repeat(50_000))
        .with("route.json", format!("[{}[0,0]]", "[0,0],[0,1],".repeat(50_000)));
    for (command, file) in [
        ("batch", "queries.csv"),
        ("layout", "queries.csv"),
        ("check", "route.csv"),
        ("check", "route.json"),
    ] {
        let run = sandbox.run(&format!("{command} map.txt {file} --max-memory 1M")).exits(2);
        assert!(run.stderr.contains(&format!("{file}: not enough memory")), "{run:?}");
    }
}

#[test]
fn a_failed_allocation_is_no_crash() {
    // Each step is a jump, and the violations take far more than the file.
    let sandbox = sandbox(4).with("route.csv", "0,0\n0,2\n".repeat(150_000));
    let run = run_after(&sandbox, "ulimit -v 50000", "check map.txt route.csv --json");
    assert!(run.exits(2).stderr.contains("memory"));
}

#[test]
fn ends_count_against_the_memory() {
    let sandbox = sandbox(4).with("starts.csv", format!("row,col\n{}", "0,0\n".repeat(65_000)));
    for question in ["route", "field", "corridor"] {
        let args = format!("{question} map.txt --from-file starts.csv -q --max-memory");
        // Reading them fits in this, and asking about them does not.
        let refused = sandbox.run(&format!("{args} 3M")).exits(2);
        assert!(refused.stderr.contains("65000 ends need"), "{refused:?}");
        sandbox.run(&format!("{args} 20M")).exits(0);
    }
}

#[test]
fn a_batch_takes_fewer_routes_at_a_time_where_memory_is_short() {
    let queries = format!("from_row,from_col,to_row,to_col\n{}", "0,0,0,1999\n".repeat(300));
    let sandbox = sandbox(1).with("map.txt", open_map(1, 2000)).with("queries.csv", queries);
    let batch = "batch map.txt queries.csv -q --max-memory 4M";
    assert_eq!(sandbox.run(batch).exits(0).stdout, "1999\n".repeat(300));
    let kept = sandbox.run(&format!("{batch} -o old.csv")).exits(2);
    assert!(kept.stderr.contains("--max-memory"), "{kept:?}");
    assert_untouched(&sandbox);
}

#[test]
fn an_abort_is_not_taken_for_bad_input() {
    let queries = format!("from_row,from_col,to_row,to_col\n{}", "0,0,3,3\n".repeat(50_000));
    let sandbox = sandbox(4).with("queries.csv", queries);
    let mut child = spawn(&sandbox, "batch map.txt queries.csv --json");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    signal(&child, "ABRT");
    assert_eq!(child.wait().unwrap().signal(), Some(SIGABRT));
}

#[test]
fn ctrl_c_stops_a_batch() {
    let sandbox = sandbox(4);
    // Far more output than a pipe holds, so the batch cannot finish unread.
    let queries = "0,0,3,3\n".repeat(50_000);
    sandbox.write("queries.csv", format!("from_row,from_col,to_row,to_col\n{queries}"));
    let mut child = spawn(&sandbox, "batch map.txt queries.csv --json");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with(r#"{"cost":6,"#));
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
}

#[test]
fn ctrl_c_stops_a_layout_and_leaves_the_earlier_file() {
    let sandbox = sandbox(600);
    // Each crosses all the others, and the note on the missing header tells that the work begins.
    let nets: String = (0..600).map(|row| format!("{row},0,{},599\n", 599 - row)).collect();
    sandbox.write("queries.csv", nets);
    let mut child = spawn(&sandbox, "layout map.txt queries.csv -o old.csv");
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.next().unwrap().unwrap().contains("no header"));
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    assert_untouched(&sandbox);
}

#[test]
fn ctrl_c_during_a_write_leaves_whole_files_only() {
    let sandbox = sandbox(600);
    // The JSON comes after the file and is never read, so the command cannot end by itself.
    let mut child = spawn(&sandbox, "field map.txt --to 0,0 -o old.csv --json");
    let file = sandbox.path().join("old.csv");
    while file_count(&sandbox) == 4 && fs::metadata(&file).unwrap().len() == 7 {
        assert!(child.try_wait().unwrap().is_none());
    }
    signal(&child, "INT");
    let _unread = child.stdout.take();
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    assert_eq!(file_count(&sandbox), 4, "a file was left behind");
    sandbox.run("field map.txt --to 0,0 -o whole.csv").exits(0);
    let left = fs::read(file).unwrap();
    assert!(left == b"earlier" || left == fs::read(sandbox.path().join("whole.csv")).unwrap());
}
