//! Puzzle inputs as they are published, with lines above and below the map.

use crate::{assert_says, drawn, map, refusal};

#[test]
fn a_size_line_may_give_the_columns_first() {
    for (text, expected) in [("3 2\n010\n001", ".#./..#"), ("2 3\n0 1\n0 0\n1 0", ".#/../#.")] {
        let map = map(text, "");
        assert_eq!(drawn(map.grid()), expected);
        assert_says(&map.notes()[0], &["skipped the size line"]);
    }
    let doubtful = map("2 3\n1 1\n1 1\n1 1", "weights");
    assert_eq!(doubtful.grid().rows(), 4);
    assert_says(&doubtful.notes()[0], &["could be a size line", "--skip-lines 1"]);
}

#[test]
fn a_footer_is_left_out_of_every_text_format() {
    for text in [
        ".#\n..\n\nmoves\n",
        "2 2\r\n0 1\r\n0 0\r\n1 1\r\n2 2\r\n\r\n \r\n",
        "0,1\n0,0\n1,1\n2,2\n,\n,\n",
        "[[0, 1], [0, 0]]\n[[5]]\n[[6]]",
        "type octile\nheight 2\nwidth 2\nmap\n.@\n..\n0 0\n1 1",
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 1\n0 0\na\nb",
    ] {
        assert_eq!(drawn(map(text, "classes skip-footer=2").grid()), ".#/..", "{text:?}");
    }
    assert_says(&refusal("..\n..", "skip-footer=2"), &["no rows"]);
}

#[test]
fn the_advice_to_skip_lines_mends_the_file() {
    let moves = format!(".#.\n...\n\n{}", "<>^v<>^v\n".repeat(5));
    for (text, flags) in [
        (moves.as_str(), "skip-footer=6"),
        ("2 3\n0 1 0\n0 0 0\n1 1 3\n2 3 1\n", "skip-footer=2"),
        ("3 2\n010\n000\n1 1\n2 2\n1 2\n2 1\n", "skip-footer=4"),
        ("0,1,0\n0,0,0\nTotal,1,0\n\n", "skip-footer=1"),
        ("0 1 0\n0 0 0\n7 8 9", "skip-footer=1"),
        ("9 9 9 9\n0 1 0\n0 0 0\n5", "skip-lines=1 skip-footer=1"),
        ("7\n8 8\n0 1 0\n0 0 0", "skip-lines=2"),
    ] {
        let advice: Vec<_> =
            flags.split(' ').map(|flag| format!("--{}", flag.replace('=', " "))).collect();
        assert_says(&refusal(text, ""), &[&format!("say {}", advice.join(" and "))]);
        assert_eq!(drawn(map(text, flags).grid()), ".#./...", "{text:?}");
    }
}

#[test]
fn no_option_is_named_that_cannot_help() {
    for (text, useless) in [
        ("?\n...\n..\n.....\n...", "--"),
        ("...\n...\n..\n...\n...", "--"),
        ("..\n...\n...\n..\n...", "--"),
        ("AB\nBA\nAA", "--skip"),
        ("0 -1", "--cells"),
    ] {
        let error = refusal(text, "");
        assert!(!error.contains(useless), "{text:?}: {error}");
    }
}
