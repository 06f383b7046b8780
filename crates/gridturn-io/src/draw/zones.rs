//! Colours for the zones of the nearest ends, such that no two neighbours look alike.

use std::collections::{BTreeMap, BTreeSet};

use super::key::Block;
use super::palette::{Colour, ZONES};
use super::tiles::Tiles;

/// The place in [`ZONES`] of each end's colour.
pub(super) struct Zones(BTreeMap<usize, usize>);

impl Zones {
    /// The tiles' values are the indices of ends.
    pub fn of(panels: &[Tiles]) -> Zones {
        // For each zone, the earlier ones that it touches.
        let mut touching = BTreeMap::<usize, BTreeSet<usize>>::new();
        for Tiles { frame, all, .. } in panels {
            let zone =
                |place: usize| all[place].value.is_finite().then(|| all[place].value as usize);
            for (place, own) in (0..all.len()).filter_map(|place| Some((place, zone(place)?))) {
                touching.entry(own).or_default();
                let west = (place % frame.cols > 0).then(|| place - 1);
                let others = [west, place.checked_sub(frame.cols)].into_iter().flatten();
                for other in others.filter_map(zone).filter(|&other| other != own) {
                    touching.entry(own.max(other)).or_default().insert(own.min(other));
                }
            }
        }
        let mut colours = BTreeMap::new();
        for (zone, earlier) in touching {
            let taken: BTreeSet<usize> = earlier.iter().map(|other| colours[other]).collect();
            let mut choices = (zone..zone + ZONES.len()).map(|choice| choice % ZONES.len());
            let free = choices.find(|choice| !taken.contains(choice));
            colours.insert(zone, free.unwrap_or(zone % ZONES.len()));
        }
        Zones(colours)
    }

    pub fn colour(&self, value: f64) -> Colour {
        ZONES[self.0[&(value as usize)]]
    }

    pub fn entries(&self) -> Vec<Block> {
        if self.0.keys().any(|&zone| zone >= ZONES.len()) {
            return vec![Block::remark("each patch of a colour is nearest to one end")];
        }
        let entry =
            |(zone, &colour)| Block::swatch(ZONES[colour], &format!("nearest to end {zone}"));
        self.0.iter().map(entry).collect()
    }
}
