//! The colour that the map itself gives to an open tile: that of its class, its weight or its height.

use std::collections::BTreeMap;

use gridturn::Site;

use super::caption::rounded;
use super::key::{Block, Key};
use super::palette::{Colour, FLOOR};
use super::ruler::Units;
use super::scale::{Scale, shade};
use super::tiles::Tile;
use crate::Map;

/// Up to so many different weights, or classes, are listed one by one.
const FEW_WEIGHTS: usize = 6;
const FEW_CLASSES: usize = 24;

/// What lies over the map, and so how far its own colours must give way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Over {
    Nothing,
    Lines,
    Colours,
}

pub(super) enum Shading {
    Plain,
    /// The file's own palette, and the entry in the key for each colour in use.
    Own(Over, Vec<Block>),
    /// In order, and evenly apart whatever their sizes.
    Few(Vec<(f64, Colour)>),
    Many(Scale),
    Heights(Scale),
}

impl Shading {
    /// For these tiles, each with the cell that stands for it.
    pub fn of<'a>(
        map: &Map,
        tiles: impl Iterator<Item = (Site, &'a Tile)> + Clone,
        over: Over,
    ) -> Shading {
        if map.palette().is_some() {
            return Shading::Own(over, classes(map, tiles, over));
        }
        let weights = tiles.clone().map(|(_, tile)| tile.weight);
        let fade = if over == Over::Colours { 0.4 } else { 0.0 };
        let Some(scale) = Scale::of_weights(weights.clone()) else {
            let heights = tiles.filter_map(|(cell, _)| map.grid().elevation(cell));
            let scale = (map.grid().has_elevation() && over != Over::Colours).then_some(heights);
            return scale.and_then(Scale::of_heights).map_or(Shading::Plain, Shading::Heights);
        };
        let mut few = Vec::new();
        for weight in weights {
            if !few.contains(&weight) {
                few.push(weight);
                if few.len() > FEW_WEIGHTS {
                    return Shading::Many(scale.faded(fade));
                }
            }
        }
        few.sort_by(f64::total_cmp);
        let colour = |rank: usize| shade(rank as f64 / (few.len() - 1) as f64).mix(FLOOR, fade);
        Shading::Few(few.iter().enumerate().map(|(rank, &weight)| (weight, colour(rank))).collect())
    }

    pub fn colour(&self, map: &Map, cell: Site, weight: f64) -> Colour {
        match self {
            Shading::Plain => FLOOR,
            Shading::Own(over, _) => over.dim(own(map, cell)),
            Shading::Few(few) => few.iter().find(|one| one.0 == weight).map_or(FLOOR, |one| one.1),
            Shading::Many(scale) => scale.colour(weight),
            Shading::Heights(scale) => {
                map.grid().elevation(cell).map_or(FLOOR, |height| scale.colour(height))
            }
        }
    }

    pub fn explain(self, map: &Map, key: &mut Key) {
        match self {
            Shading::Plain => {}
            Shading::Own(_, entries) => key.classes.extend(entries),
            Shading::Few(few) => key.classes.extend(few.iter().map(|&(weight, colour)| {
                Block::swatch(colour, &format!("weight {}", rounded(weight, 6)))
            })),
            Shading::Many(scale) => key.bars.push(scale.bar("weight")),
            Shading::Heights(scale) => {
                key.bars.push(scale.bar(&format!("height{}", Units::of(map).of_heights())))
            }
        }
    }
}

impl Over {
    /// A palette may hold any hue, so under other colours it is nearly grey.
    fn dim(self, colour: Colour) -> Colour {
        match self {
            Over::Nothing => colour,
            Over::Lines => colour.mix(FLOOR, 0.3),
            Over::Colours => colour.mix(colour.grey(), 0.6).mix(FLOOR, 0.55),
        }
    }
}

fn own(map: &Map, cell: Site) -> Colour {
    map.palette().map_or(FLOOR, |palette| Colour(palette(cell.cell())))
}

/// Each colour with its key in the legend and its weight, from the lightest to the heaviest.
fn classes<'a>(map: &Map, tiles: impl Iterator<Item = (Site, &'a Tile)>, over: Over) -> Vec<Block> {
    let (grid, mut found) = (map.grid(), BTreeMap::new());
    for (cell, _) in tiles.filter(|&(cell, _)| !grid.is_blocked(cell)) {
        let weight = grid.weight(cell).unwrap_or(1.0);
        let class = found.entry(own(map, cell)).or_insert((weight, weight, map.legend_key(cell)));
        (class.0, class.1) = (class.0.min(weight), class.1.max(weight));
    }
    if found.len() < 2 {
        return Vec::new();
    }
    if found.len() > FEW_CLASSES || !grid.has_weights() {
        return vec![Block::remark("other colours are the map's own")];
    }
    let mut found = Vec::from_iter(found);
    found.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(a.2.cmp(&b.2)));
    let entry = |(colour, (low, high, name)): (Colour, (f64, f64, Option<&str>))| {
        let high = (low < high).then(|| format!(" to {}", rounded(high, 6)));
        let weight = format!("weight {}{}", rounded(low, 6), high.unwrap_or_default());
        Block::swatch(over.dim(colour), name.unwrap_or_default()).noted(&weight)
    };
    found.into_iter().map(entry).collect()
}
