//! Colours for the numbers in a range, and the bar that explains them.

use super::caption::rounded;
use super::font;
use super::key::{Block, SMALL_SIZE, TEXT_SIZE};
use super::palette::{Colour, FLOOR, GREY, HEAVY, HEIGHTS, INK};
use super::svg::{Anchor, Stroke, Svg};

const BAR: [f32; 2] = [288.0, 11.0];

/// It has few colours: the edges between them read as contour lines, and the picture compresses well.
pub(super) struct Scale {
    colours: Vec<Colour>,
    low: f64,
    high: f64,
    logarithmic: bool,
}

impl Scale {
    /// From pale yellow where it is cheap to deep blue. `None` where no cost is finite.
    pub fn of_field(costs: impl Iterator<Item = f64>) -> Option<Scale> {
        Scale::of_costs(costs, 0.13, 0.78)
    }

    /// The other way round, since the cheapest cells may be a thin line that must stand out.
    pub fn of_corridor(costs: impl Iterator<Item = f64>) -> Option<Scale> {
        Scale::of_costs(costs, 0.64, 0.22)
    }

    fn of_costs(costs: impl Iterator<Item = f64>, first: f64, last: f64) -> Option<Scale> {
        let (low, high) = range(costs)?;
        let colours = steps(32, |share| {
            let place = first + share * (last - first);
            Colour(colorous::YELLOW_GREEN_BLUE.eval_continuous(place).into_array())
        });
        Some(Scale { colours, low, high, logarithmic: false })
    }

    /// `None` where the weights are all the same.
    pub fn of_weights(weights: impl Iterator<Item = f64>) -> Option<Scale> {
        let (low, high) = range(weights).filter(|(low, high)| low < high)?;
        // Prices such as 1, 20 and 1000 are common, and evenly spaced the first two look alike.
        let logarithmic = low > 0.0 && high > 30.0 * low;
        Some(Scale { colours: steps(16, shade), low, high, logarithmic })
    }

    /// `None` where the ground is level.
    pub fn of_heights(heights: impl Iterator<Item = f64>) -> Option<Scale> {
        let (low, high) = range(heights).filter(|(low, high)| low < high)?;
        let colours = steps(12, |share| match 2.0 * share as f32 {
            share @ ..1.0 => HEIGHTS[0].mix(HEIGHTS[1], share),
            share => HEIGHTS[1].mix(HEIGHTS[2], share - 1.0),
        });
        Some(Scale { colours, low, high, logarithmic: false })
    }

    /// The same scale with so much of each colour washed out.
    pub fn faded(mut self, share: f32) -> Scale {
        self.colours.iter_mut().for_each(|colour| *colour = colour.mix(FLOOR, share));
        self
    }

    pub fn colour(&self, value: f64) -> Colour {
        let place = self.share(value) * self.colours.len() as f64;
        self.colours[(place as usize).min(self.colours.len() - 1)]
    }

    /// A colour bar, or a swatch where the range is one number.
    pub fn bar(&self, title: &str) -> Block {
        if self.low == self.high {
            return Block::swatch(self.colours[0], &format!("{title} {}", rounded(self.low, 7)));
        }
        let ([width, height], top) = (BAR, 21.0);
        let mut svg = Svg::default();
        svg.text([0.0, 11.0], Anchor::Start, TEXT_SIZE, INK, title);
        let step = width / self.colours.len() as f32;
        for (place, &colour) in self.colours.iter().enumerate() {
            svg.rectangle([place as f32 * step, top], [step, height], colour);
        }
        svg.outline([0.0, top], BAR, Stroke::new(INK, 0.6).faint(0.4));

        // Enough digits to tell the two ends apart, as a narrow corridor needs.
        let spread = (self.high.abs() / (self.high - self.low)).log10();
        let label = |value| rounded(value, 3 + spread.clamp(0.0, 7.0).round() as usize);
        let mut tick = |x: f32, anchor, text: &str| {
            svg.lines([[[x, top + height], [x, top + height + 3.0]]], Stroke::new(GREY, 0.8));
            svg.text([x, top + height + 11.0], anchor, SMALL_SIZE, GREY, text);
        };
        let (low, high) = (label(self.low), label(self.high));
        tick(0.0, Anchor::Start, &low);
        tick(width, Anchor::End, &high);
        let (mut taken, end) =
            (font::width(&low, SMALL_SIZE), width - font::width(&high, SMALL_SIZE));
        for value in self.round_values() {
            let (x, text) = (width * self.share(value) as f32, label(value));
            let half = font::width(&text, SMALL_SIZE) / 2.0;
            if x - half > taken + 10.0 && x + half < end - 10.0 {
                tick(x, Anchor::Middle, &text);
                taken = x + half;
            }
        }
        Block { svg, size: [width, top + height + 22.0] }
    }

    fn round_values(&self) -> Vec<f64> {
        if self.logarithmic {
            let powers = self.low.log10() as i32..=self.high.log10() as i32;
            return powers.map(|power| 10_f64.powi(power)).collect();
        }
        let step = round_down((self.high - self.low) / 3.0);
        (0..8).map(|count| ((self.low / step).ceil() + f64::from(count)) * step).collect()
    }

    fn share(&self, value: f64) -> f64 {
        match self.logarithmic {
            _ if self.low == self.high => 0.0,
            true => (value.ln() - self.low.ln()) / (self.high.ln() - self.low.ln()),
            false => (value - self.low) / (self.high - self.low),
        }
    }
}

/// The colour of a weight that lies `share` of the way from the lightest to the heaviest.
pub(super) fn shade(share: f64) -> Colour {
    FLOOR.mix(HEAVY, share.powf(1.4) as f32)
}

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `most`.
pub(super) fn round_down(most: f64) -> f64 {
    let power = 10_f64.powf(most.log10().floor());
    [5.0, 2.0].map(|lead| lead * power).into_iter().find(|&value| value <= most).unwrap_or(power)
}

fn steps(count: u8, colour: impl Fn(f64) -> Colour) -> Vec<Colour> {
    (0..count).map(|step| colour(f64::from(step) / f64::from(count - 1))).collect()
}

/// Values that differ only by rounding count as one, or their noise would fill the scale.
fn range(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.filter(|value| value.is_finite()).map(|value| (value, value));
    let (low, high) = finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some((low, if high - low > 1e-9 * high.abs() { high } else { low }))
}
