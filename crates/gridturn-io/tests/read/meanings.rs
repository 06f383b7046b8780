//! `--cells`, `--legend` and `--nodata`.

use gridturn_io::{Advice, Legend, read};

use crate::{assert_says, drawn, map, options, refusal};

const ASC: &str =
    "ncols 5\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -1\n0 1 -1 nan 2";

#[test]
fn options_give_values_their_meaning() {
    for (text, flags, expected) in [
        ("0 1 2", "legend=0=wall,1=open", "#.+"),
        ("0 1 9", "nodata=9", ".##"),
        ("A~.B", "legend=A=start,B=goal,~=2.5", "S 2.5 1 G"),
        (".C#\n..C", "legend=C=end", ".S#/..G"),
        ("11 23 42 7", "legend=11=100,23=wall,other=1", "100 # 1 1"),
        ("11 23 42 #", "legend=23=no-turn,other=keep", "11 + 42 #"),
        ("3 # inf -9 nan", "weights nodata=-9 nodata=nan", "3 # # # #"),
        ("3 # inf", "weights legend=other=2", "2 # #"),
        ("[[1, null]]", "weights nodata=nan", "1 #"),
        (ASC, "", "0 1 # # 2"),
        (ASC, "classes", ".###+"),
        (ASC, "legend=other=7", "7 7 # # 7"),
        (ASC, "legend=-1=5,other=keep", "0 1 5 # 2"),
    ] {
        assert_eq!(drawn(map(text, flags).grid()), expected, "{text:?} {flags}");
    }
}

#[test]
fn a_value_with_no_meaning_names_the_flags() {
    assert_says(&refusal("1 -9999", "weights"), &["-9999", "--nodata=-9999"]);
    assert_says(&refusal("1 nan", "weights"), &["--nodata NaN"]);
    assert_says(&refusal("11 42", "weights legend=11=100"), &["42", "not in the legend"]);
    assert_says(&refusal(ASC, "legend=0=1,1=1"), &["line 7", "cell 0,4", "other="]);
}

#[test]
fn an_end_marks_two_cells() {
    assert_says(&refusal("C..", "legend=C=end"), &["two cells", "marks 1"]);
    assert_says(&refusal("CCC", "legend=C=end"), &["two cells", "marks 3"]);
}

#[test]
fn each_cell_keeps_its_key_of_the_legend() {
    let keys = |text, flags| {
        let map = map(text, flags);
        (0..6).map(|col| map.legend_key((0, col)).unwrap_or("-")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        keys("11 ~ 900 7 9", "legend=11=2,~=2,900=wall,other=1 nodata=9"),
        "11 ~ 900 other - -"
    );
    assert_eq!(keys(".~", "legend=~=2"), "- ~ - - - -");
    assert_eq!(keys(".#", ""), "- - - - - -");
}

#[test]
fn callers_spell_the_options_and_the_users_text_stays_as_it_is() {
    let spell = |advice: &Advice| format!("<{} {:?}>", advice.option(), advice.number());
    let error = read(b"1 -5", "--legend", &options("weights")).unwrap_err();
    assert_says(
        &error.worded(spell),
        &["--legend: line 1", "<nodata Some(-5.0)>", "<legend None>"],
    );
    let notes = map("12\n34", "weights").notes_worded(spell);
    assert_says(&notes[0], &["<separator None> reads"]);
    assert_says(&refusal(".'", ""), &[r"--legend ''\''=open'"]);
}

#[test]
fn a_bad_legend_is_refused() {
    for text in ["0", "0=lava", "ab=wall", "1=-2", "1=nan", "1=keep", "1=wall,1.0=open"] {
        assert_says(&text.parse::<Legend>().unwrap_err().to_string(), &["legend"]);
    }
}
