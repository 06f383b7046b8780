//! Moving AI `.map` files.

use super::Header;
use crate::Map;
use crate::error::{Error, Result};
use crate::read::Context;
use crate::read::canvas::Canvas;
use crate::read::meaning::{Convention, Meanings};
use crate::read::value::Value;

pub fn decode(text: &str, context: &mut Context) -> Result<Map> {
    let header = Header::read(text, &["type", "height", "width", "map"], context)?;
    let (rows, cols) = (header.count("height")?, header.count("width")?);
    let meanings = Meanings::new(Convention::MovingAi, context.options);
    let mut canvas = Canvas::new(meanings, context.budget).expecting(rows, cols)?;
    for line in header.body(text, context).filter(|line| !line.text.trim().is_empty()) {
        let mut read_row = || {
            line.text.trim().chars().try_for_each(|symbol| canvas.push(Value::of_char(symbol)))?;
            match canvas.cell().col {
                len if len == cols => canvas.end_row(),
                len => {
                    Err(Error::input(format!("this row has {len} cells, but the width is {cols}")))
                }
            }
        };
        read_row().map_err(|error| error.at_line(line.number))?;
    }
    match canvas.cell().row {
        found if found == rows => canvas.finish(&mut context.found),
        found => Err(Error::input(format!("the map has {found} rows, but its height is {rows}"))),
    }
}
