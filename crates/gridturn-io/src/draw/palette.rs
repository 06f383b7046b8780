//! The colours.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(pub [u8; 3]);

pub(super) const WHITE: Colour = Colour::hex(0xffffff);
pub(super) const FLOOR: Colour = Colour::hex(0xf8f6f1);
pub(super) const WALL: Colour = Colour::hex(0x3a3f4a);
pub(super) const ZONE_WALL: Colour = Colour::hex(0x86608e);
/// The cells that the clearance closes, and those where a unit or a body does not fit.
pub(super) const CLOSED: [Colour; 3] =
    [Colour::hex(0xb3b9c6), Colour::hex(0xcfc6b8), Colour::hex(0xdbdee6)];
pub(super) const OUT_OF_REACH: Colour = Colour::hex(0xf4d9dc);
pub(super) const INK: Colour = Colour::hex(0x252b37);
pub(super) const GREY: Colour = Colour::hex(0x626b7a);
pub(super) const NO_TURN: Colour = Colour::hex(0x8a4dff);
pub(super) const ONE_WAY: Colour = Colour::hex(0x14aaa0);
pub(super) const ROUTE: Colour = Colour::hex(0x1f6feb);
/// A route over the blues and greens of a corridor.
pub(super) const BEST: Colour = Colour::hex(0xe8590c);
pub(super) const BACKWARD: Colour = BEST;
pub(super) const LINK: Colour = Colour::hex(0x8a3fd1);
pub(super) const START: Colour = Colour::hex(0x12a150);
pub(super) const GOAL: Colour = Colour::hex(0xe5343a);
pub(super) const WAYPOINT: Colour = Colour::hex(0xf5a300);
pub(super) const FAULT: Colour = Colour::hex(0xd6008f);
pub(super) const HEAVY: Colour = Colour::hex(0xb88a4e);

/// From low ground to high.
pub(super) const HEIGHTS: [Colour; 3] =
    [Colour::hex(0xb5d6a7), Colour::hex(0xf3edc4), Colour::hex(0xdcb994)];

/// For the routes of a list. Each is dark enough to carry a white number.
pub(super) const ROUTES: [Colour; 8] = [
    ROUTE,
    BEST,
    Colour::hex(0x8a3fd1),
    Colour::hex(0x008f86),
    Colour::hex(0xd63d8f),
    Colour::hex(0x7c8400),
    Colour::hex(0x8c4a22),
    Colour::hex(0x1b2a6b),
];

/// Nets have no dashes to tell them apart, and so take these too.
pub(super) const MORE_NETS: [Colour; 4] =
    [Colour::hex(0x2b9a2f), Colour::hex(0xc4161c), Colour::hex(0x1497c4), Colour::hex(0xb8860b)];

/// For zones. They are pale, so that marks show on them, and none is like a closed cell.
pub(super) const ZONES: [Colour; 10] = [
    Colour::hex(0x8fbcec),
    Colour::hex(0xfbb469),
    Colour::hex(0x9ed68a),
    Colour::hex(0xc4a3e3),
    Colour::hex(0xf7e57d),
    Colour::hex(0x6cc7c0),
    Colour::hex(0xf08c85),
    Colour::hex(0xc7a582),
    Colour::hex(0xc8ecf7),
    Colour::hex(0xee9fd2),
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

    /// The colour that shows on this one.
    pub fn ink(self) -> Colour {
        if self.grey().0[0] < 135 { WHITE } else { INK }
    }

    /// The grey that is about as light.
    pub fn grey(self) -> Colour {
        let [red, green, blue] = self.0.map(u32::from);
        Colour([((3 * red + 6 * green + blue) / 10) as u8; 3])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
