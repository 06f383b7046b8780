//! Mazes drawn with fences.

use gridturn::{Grid, Heading};

use crate::{assert_says, drawn, map, refusal};

const MAZE: &str = "+--+--+--+\n|S |     |\n+  +--+  +\n|   ## G |\n+--+--+--+\n";

fn expected() -> Grid {
    let [o, x] = [false, true];
    let grid = map("S..\n.#G", "").into_grid().with_fences(Heading::E, &[x, o, o, o, o, o]);
    grid.unwrap().with_fences(Heading::S, &[o, x, o, o, o, o]).unwrap()
}

#[test]
fn every_style_gives_the_same_fences() {
    for text in [
        MAZE,
        &MAZE.replace('\n', "  \r\n"),
        &MAZE.replace('\n', "\n    ").replacen('+', "\n    +", 1),
        &format!("Level one\n3 2\n{MAZE}\n\n"),
        "o---o---o---o\n| S |       |\no   o---o   o\n|    ###  G |\no---o---o---o",
        "+-+-+-+\n|S|   |\n+ +-+ +\n|  # G|\n+-+-+-+",
        // Gaps in the border, with their spaces trimmed, and rows two lines high.
        "+  +--+--+\n|S |\n|  |\n+  +--+  +\n\n    #  G |\n+--+--+  +",
    ] {
        assert!(*map(text, "").grid() == expected(), "{text}");
    }
    assert_says(&map(format!("Level one\n{MAZE}"), "").notes()[0], &["line 1", "Level one"]);
}

#[test]
fn cells_have_their_usual_meanings() {
    assert_eq!(drawn(map("+--+--+--+\n|12  >|  |\n+--+--+--+", "weights").grid()), "12 > 1");
    assert_eq!(
        drawn(map("+-+-+-+\n|x   y|\n+-+-+-+", "format=maze legend=x=start,other=wall").grid()),
        "S.#"
    );
}

#[test]
fn a_table_stays_a_table() {
    assert_eq!(
        drawn(map("+-+\n| |\n+-+", "legend=-=wall,|=wall,space=open").grid()),
        "+#+/#.#/+#+"
    );
    assert_says(&refusal(MAZE, "format=text"), &["line 1"]);
    assert_says(&map("+-+-+\n|0|1|\n+-+-+\n|0|0|\n+-+-+", "").notes()[0], &["fenced in"]);
}

#[test]
fn a_slip_in_the_drawing_names_its_line() {
    for (from, to, parts) in [
        ("|S |     |", "|S  |    |", &["line 2", "character 5"][..]),
        ("|S |     |", "|S |      |", &["line 2", "beyond"]),
        ("+  +--+  +", "+ +---+  +", &["line 3", "character 3"]),
        ("+  +--+  +\n", "", &["line 3", "posts missing"]),
        ("|S |     |\n", "", &["line 2", "no row of cells"]),
        ("G |\n+--+--+--+", "G |", &["line 4", "does not end"]),
        ("+--+--+--+\n|S", "+--+-=+--+\n|S", &["line 1", "begins with"]),
        ("G |\n+--+--+--+", "G |\n+--+--+--+\n\nDrawn by hand", &["line 7", "--skip-footer 2"]),
        ("S", "?", &["line 2", "'?'"]),
    ] {
        assert_says(&refusal(MAZE.replace(from, to), ""), parts);
    }
    assert!(*map(format!("{MAZE}\nDrawn by hand"), "skip-footer=2").grid() == expected());
}
