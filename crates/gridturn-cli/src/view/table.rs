//! Figures in columns, and the user's own names among them.

use std::io::{self, Write};

use anstyle::Style;

use super::DIM;

const LONGEST_NAME: usize = 32;

/// Rows under a header. The first column is set to the left, in its row's style, and the
/// others to the right with their decimal points in line.
pub struct Table(Vec<(Style, Vec<String>)>);

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Table {
        Table(vec![(DIM, header.into_iter().map(Into::into).collect())])
    }

    pub fn add(&mut self, style: Style, row: impl IntoIterator<Item = String>) {
        self.0.push((style, row.into_iter().collect()));
    }

    /// In characters.
    pub fn width(&self) -> usize {
        self.columns().iter().map(|column| column.width + 2).sum::<usize>() - 2
    }

    /// After an empty line.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let columns = self.columns();
        writeln!(out)?;
        for (place, (style, row)) in self.0.iter().enumerate() {
            let mut line = String::new();
            for (text, &Column { width, fraction }) in row.iter().zip(&columns).skip(1) {
                let spare = if place == 0 { 0 } else { fraction - fraction_of(text) };
                line += &format!("  {text:>0$}{1:spare$}", width - spare, "");
            }
            let (rest, width) = (if place == 0 { DIM } else { Style::new() }, columns[0].width);
            writeln!(out, "{style}{:width$}{style:#}{rest}{}{rest:#}", row[0], line.trim_end())?;
        }
        Ok(())
    }

    fn columns(&self) -> Vec<Column> {
        let column = |(at, title): (usize, &String)| {
            let texts = self.0[1..].iter().filter_map(|(_, row)| row.get(at));
            let after_point = |text: &String| if at == 0 { 0 } else { fraction_of(text) };
            let fraction = texts.clone().map(after_point).max().unwrap_or(0);
            let widths = texts.map(|text| text.chars().count() - after_point(text) + fraction);
            Column { width: widths.fold(title.chars().count(), usize::max), fraction }
        };
        self.0[0].1.iter().enumerate().map(column).collect()
    }
}

struct Column {
    width: usize,
    /// The most characters that a figure has from its decimal point on.
    fraction: usize,
}

fn fraction_of(figure: &str) -> usize {
    figure.chars().skip_while(|&symbol| symbol != '.').count()
}

/// A name on one short line, with whatever a terminal would obey spelled out.
pub fn as_text(name: &str) -> String {
    let short: String = name.chars().take(LONGEST_NAME).collect();
    let more = if short.len() < name.len() { "…" } else { "" };
    let spelled = short.escape_debug().to_string();
    spelled.replace("\\'", "'").replace("\\\"", "\"").replace("\\\\", "\\") + more
}
