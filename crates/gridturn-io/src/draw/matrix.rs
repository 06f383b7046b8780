//! A matrix of costs as a table of coloured cells, below the map that shows its ends.

use gridturn::Matrix;

use super::caption::rounded;
use super::font;
use super::key::{Block, Key, SMALL_SIZE, TEXT_SIZE};
use super::palette::{GREY, INK, OUT_OF_REACH};
use super::scale::Scale;
use super::svg::{Anchor, Svg};

/// The most starts, and the most goals, whose cells can still be seen.
pub(super) const MOST_SHOWN: usize = 60;
/// The room for the numbers of the starts, and for the title and those of the goals.
const RIM: [f32; 2] = [24.0, 40.0];
const LINE: f32 = 18.0;

/// Adds the table to the key, with each cost written in it if that fits the `width`.
pub(super) fn chart(key: &mut Key, matrix: &Matrix, width: f32) {
    let [rows, cols] = [matrix.starts(), matrix.goals()].map(|ends| ends.len().min(MOST_SHOWN));
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let costs = cells.clone().filter_map(|(row, col)| matrix.cost(row, col));
    let widest = costs.clone().map(|cost| font::width(&rounded(cost, 4), SMALL_SIZE));
    let (needed, room) = (widest.fold(LINE, f32::max) + 10.0, (width - RIM[0]) / cols as f32);
    let size = if needed <= room { [needed, LINE] } else { [room.min(LINE); 2] }.map(f32::floor);
    let centre = |axis: usize, index: usize| RIM[axis] + (index as f32 + 0.5) * size[axis];

    let (mut svg, scale) = (Svg::default(), Scale::of_field(costs));
    let title = "cost from each start (down) to each goal (across)";
    svg.text([0.0, 11.0], Anchor::Start, TEXT_SIZE, INK, title);
    for (row, col) in cells.clone() {
        let (cost, at) = (matrix.cost(row, col), [centre(0, col), centre(1, row)]);
        let colour = cost.zip(scale.as_ref()).map(|(cost, scale)| scale.colour(cost));
        let colour = colour.unwrap_or(OUT_OF_REACH);
        svg.rectangle([at[0] - size[0] / 2.0, at[1] - size[1] / 2.0], size, colour);
        match cost {
            Some(_) if needed > room => {}
            Some(cost) => svg.text(at, Anchor::Middle, SMALL_SIZE, colour.ink(), &rounded(cost, 4)),
            None => svg.text(at, Anchor::Middle, SMALL_SIZE, INK, "-"),
        }
    }
    if cells.clone().any(|(row, col)| matrix.cost(row, col).is_none()) {
        key.cells.push(Block::swatch(OUT_OF_REACH, "no route"));
    }
    let step = if size[1] < 15.0 { 5 } else { 1 };
    for (axis, count, anchor) in [(0, cols, Anchor::Middle), (1, rows, Anchor::End)] {
        for index in (0..count).step_by(step) {
            let mut at = [RIM[0] - 5.0, RIM[1] - 8.0];
            at[axis] = centre(axis, index);
            svg.text(at, anchor, SMALL_SIZE - 1.0, GREY, &index.to_string());
        }
    }
    let right = (RIM[0] + cols as f32 * size[0]).max(font::width(title, TEXT_SIZE));
    key.charts.push(Block { svg, size: [right, RIM[1] + rows as f32 * size[1] + 4.0] });
    key.bars.extend(scale.map(|scale| scale.bar("cost")));
}
