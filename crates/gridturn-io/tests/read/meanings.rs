//! `--cells`, `--legend` and `--nodata`.

use gridturn_io::Legend;

use crate::{assert_says, drawn, map, refusal};

const ASC: &str =
    "ncols 5\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -1\n0 1 -1 nan 2";

#[test]
fn options_give_values_their_meaning() {
    for (text, flags, expected) in [
        ("0 1 2", "legend=0=wall,1=open", "#.+"),
        ("0 1 9", "nodata=9", ".##"),
        ("A~.B", "legend=A=start,B=goal,~=2.5", "S 2.5 1 G"),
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
    assert_says(&refusal("1 nan", "weights"), &["--nodata=NaN"]);
    assert_says(&refusal("11 42", "weights legend=11=100"), &["42", "not in the legend"]);
    assert_says(&refusal(ASC, "legend=0=1,1=1"), &["line 7", "cell 0,4", "other="]);
}

#[test]
fn a_bad_legend_is_refused() {
    for text in ["0", "0=lava", "ab=wall", "1=-2", "1=nan", "1=keep", "1=wall,1.0=open"] {
        assert_says(&text.parse::<Legend>().unwrap_err().to_string(), &["legend"]);
    }
}
