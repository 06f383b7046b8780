//! The colours, and the scales that turn a number into one.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(pub [u8; 3]);

pub(super) const WHITE: Colour = Colour::hex(0xffffff);
pub(super) const FLOOR: Colour = Colour::hex(0xf8f6f1);
pub(super) const WALL: Colour = Colour::hex(0x3a3f4a);
pub(super) const INK: Colour = Colour::hex(0x252b37);
pub(super) const NO_TURN: Colour = Colour::hex(0x8a4dff);
pub(super) const ONE_WAY: Colour = Colour::hex(0x14aaa0);
pub(super) const ROUTE: Colour = Colour::hex(0x1f6feb);
pub(super) const START: Colour = Colour::hex(0x12a150);
pub(super) const GOAL: Colour = Colour::hex(0xe5343a);
pub(super) const WAYPOINT: Colour = Colour::hex(0xf5a300);
pub(super) const FAULT: Colour = Colour::hex(0xd6008f);
const HEAVY: Colour = Colour::hex(0xb88a4e);

pub(super) const SAMPLES: [Colour; 6] = [
    ROUTE,
    Colour::hex(0xf07c12),
    Colour::hex(0x9146d8),
    Colour::hex(0x0aa5a8),
    Colour::hex(0xe0529c),
    Colour::hex(0x8a9a1b),
];

impl Colour {
    const fn hex(value: u32) -> Colour {
        let [_, red, green, blue] = value.to_be_bytes();
        Colour([red, green, blue])
    }

    /// This colour, with `share` of it replaced by `other`.
    pub fn mix(self, other: Colour, share: f32) -> Colour {
        let mix = |a: u8, b: u8| f32::from(a) * (1.0 - share) + f32::from(b) * share + 0.5;
        Colour([0, 1, 2].map(|channel| mix(self.0[channel], other.0[channel]) as u8))
    }

    pub fn is_dark(self) -> bool {
        let [red, green, blue] = self.0.map(u32::from);
        3 * red + 6 * green + blue < 1350
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Colours for the numbers in a range. There are few of them: the edges between them read as
/// contour lines, and the picture compresses well.
pub(super) struct Scale {
    pub title: &'static str,
    pub colours: Vec<Colour>,
    pub low: f64,
    pub high: f64,
    logarithmic: bool,
}

impl Scale {
    /// From pale yellow where it is cheap to deep blue. `None` where no cost is finite.
    pub fn of_field(costs: &[f64]) -> Option<Scale> {
        Scale::of_costs(costs, 0.13, 0.78)
    }

    /// The other way round, since the cheapest cells may be a thin line that must stand out.
    pub fn of_corridor(costs: &[f64]) -> Option<Scale> {
        Scale::of_costs(costs, 0.64, 0.22)
    }

    fn of_costs(costs: &[f64], first: f64, last: f64) -> Option<Scale> {
        let (low, high) = range(costs)?;
        let colours = steps(32, |share| {
            let place = first + share * (last - first);
            Colour(colorous::YELLOW_GREEN_BLUE.eval_continuous(place).into_array())
        });
        Some(Scale { title: "cost", colours, low, high, logarithmic: false })
    }

    /// `None` where the weights are all the same.
    pub fn of_weights(weights: &[f64]) -> Option<Scale> {
        let (low, high) = range(weights).filter(|(low, high)| low < high)?;
        let colours = steps(16, |share| FLOOR.mix(HEAVY, share.powf(1.4) as f32));
        // Prices such as 1, 20 and 1000 are common, and evenly spaced the first two look alike.
        let logarithmic = low > 0.0 && high > 30.0 * low;
        Some(Scale { title: "weight", colours, low, high, logarithmic })
    }

    pub fn colour(&self, value: f64) -> Colour {
        let share = match self.logarithmic {
            true => (value.ln() - self.low.ln()) / (self.high.ln() - self.low.ln()),
            false => (value - self.low) / (self.high - self.low),
        };
        let place = if self.low < self.high { share * self.colours.len() as f64 } else { 0.0 };
        self.colours[(place as usize).min(self.colours.len() - 1)]
    }

    /// The number that lies `share` of the way along the scale.
    pub fn value(&self, share: f64) -> f64 {
        match self.logarithmic {
            true => self.low.powf(1.0 - share) * self.high.powf(share),
            false => self.low + share * (self.high - self.low),
        }
    }
}

fn steps(count: u8, colour: impl Fn(f64) -> Colour) -> Vec<Colour> {
    (0..count).map(|step| colour(f64::from(step) / f64::from(count - 1))).collect()
}

/// Values that differ only by rounding count as one, or their noise would fill the scale.
fn range(values: &[f64]) -> Option<(f64, f64)> {
    let finite = values.iter().copied().filter(|value| value.is_finite());
    let (low, high) = (finite.clone().reduce(f64::min)?, finite.reduce(f64::max)?);
    Some((low, if high - low > 1e-9 * high { high } else { low }))
}
