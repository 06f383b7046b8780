//! A grid and its rules taken together: which steps exist, what they cost, and what may follow what.

mod automaton;
mod cost;
mod derived;
mod distance;
mod floor;
mod footprint;
mod legality;
mod overlay;
mod pricer;
mod pricing;
mod ranking;
mod relaxed;
mod room;
mod slope;
mod steps;
mod table;
mod ticks;
mod weights;

use std::sync::Arc;

pub(crate) use automaton::{Gates, Turn};
use derived::Derived;
pub(crate) use floor::Floor;
use footprint::Footprints;
pub use legality::Closed;
pub(crate) use legality::{Obstacle, One, Sheet, Test, Tile};
pub(crate) use overlay::Overlay;
pub(crate) use pricer::Pricer;
pub(crate) use pricing::{Pricing, too_large};
pub(crate) use ranking::Ranking;
pub(crate) use relaxed::Relaxed;
pub(crate) use steps::{Motion, Step, arc};
pub(crate) use table::{Edge, Table, Transition, Variant};
use weights::{WeightRange, WeightRanges};

use crate::map::{Area, Bits, Cell, Grid, Heading, Shape};
use crate::rules::{MAX_RUN, Rules};
use crate::support::{Error, Meter, Result};

#[derive(Clone)]
pub(crate) struct Model {
    pub grid: Grid,
    pub rules: Rules,
    /// Every step of the rules, and after them every rounded bend. Their places number them.
    pub motions: Vec<Motion>,
    pub pricing: Pricing,
    /// What may stand in the way of a step on this map.
    pub obstacles: Vec<Obstacle>,
    /// Set if only walls are in the way.
    pub floor: Option<Floor>,
    /// By heading, the fewest steps in a run that is neither the first nor the last.
    shortest_runs: [usize; Heading::COUNT],
    footprints: Option<Arc<Footprints>>,
    derived: Derived,
    ranges: Ranges,
}

/// What the prices need to know of the map's numbers.
#[derive(Clone)]
struct Ranges {
    weights: WeightRanges,
    /// In the order of the grid's weights by heading.
    factors: Vec<WeightRange>,
    links: Option<WeightRange>,
    /// The least and the greatest height and width of a cell on the ground.
    sides: [(f64, f64); 2],
    /// For a map in degrees, those of a cell at each half row from the top edge.
    sides_by_row: Arc<Vec<(f64, f64)>>,
    /// No two heights differ by more.
    relief: f64,
}

impl Model {
    pub fn new(grid: Grid, rules: Rules, meter: &mut Meter<'_>) -> Result<Model> {
        rules.validate()?;
        check_mix(&grid, &rules)?;
        let motions = steps::motions(&grid, &rules)?;
        let footprints = Footprints::new(&grid, &rules, &motions, meter)?.map(Arc::new);
        let ranges = Ranges::of(&grid, &rules, meter)?;
        let model = Model {
            floor: None,
            pricing: Pricing::new(&grid, &rules, &ranges),
            obstacles: Obstacle::all_on(&grid, &rules),
            shortest_runs: shortest_runs(&grid, &rules)?,
            derived: Derived::new(&grid, &rules, footprints.as_deref(), meter)?,
            grid,
            rules,
            motions,
            footprints,
            ranges,
        };
        Ok(Model { floor: Floor::of(&model), ..model })
    }

    #[inline(always)]
    pub fn shape(&self) -> Shape {
        self.grid.shape
    }

    /// The cells that a route may use.
    #[inline(always)]
    pub fn open(&self) -> &Bits {
        self.derived.open(&self.grid)
    }

    /// The single steps among the motions.
    pub fn steps(&self) -> &[Motion] {
        &self.motions[..self.motions.partition_point(|motion| !motion.is_bend())]
    }

    /// The fewest steps with a heading in a run that is, or is not, the first or the last.
    pub fn shortest_run(&self, heading: Heading, at_end: bool) -> usize {
        self.rules
            .min_end_run
            .filter(|_| at_end)
            .unwrap_or(self.shortest_runs[heading as usize])
            .max(1)
    }

    /// Whether the length of a run can matter.
    pub fn limits_runs(&self) -> bool {
        let is_limited = |&heading: &Heading| {
            self.shortest_run(heading, true).max(self.shortest_run(heading, false)) > 1
        };
        self.rules.max_run.is_some() || self.rules.headings.iter().any(is_limited)
    }

    /// Whether a best route between free ends never reverses, even if reversing were free.
    ///
    /// With steps along the axes only, a step there and back can be cut from any such route, and
    /// that saves cost and adds no turn.
    pub fn never_reverses(&self) -> bool {
        self.rules.is_axial()
            && !self.limits_runs()
            && self.gates() == 0
            && self.footprints.is_none()
            && self.rules.reverse_cost.is_none()
            && self.grid.links.is_empty()
            && !self.pricing.has_free_steps()
    }

    /// The side of the squares in which edited cells are best refreshed together.
    pub fn edit_side(&self) -> usize {
        let [_, rows, cols] = Derived::reach(&self.grid, &self.rules);
        rows.max(cols).clamp(32, 1 << 24) * 2
    }

    /// Brings all that is derived from the map up to date, after walls or weights were edited in some
    /// areas. Widens each to all that may have changed for a route.
    pub fn refresh(&mut self, areas: &mut [Area]) -> Result<()> {
        areas.iter().for_each(|area| self.ranges.weights.touch(self.grid.shape, area));
        self.derived.refresh(&self.grid, &self.rules, areas, &mut Meter::new(&|_| Ok(())))
    }

    /// The first of the heaviest open cells, if it is so heavy that it more likely stands for a wall.
    pub fn outsized_weight(&self) -> Option<(Cell, f64)> {
        let (shape, weights) = (self.shape(), self.grid.weights.as_ref()?);
        let open = shape.whole().cells(shape).filter(|&cell| self.grid.open.contains(cell));
        let heaviest = open
            .map(|cell| (cell, weights[shape.index(cell)]))
            .reduce(|a, b| if b.1 > a.1 { b } else { a });
        heaviest.filter(|&(_, weight)| weight > 1e15)
    }

    /// Ends an edit of any kind. Says whether the prices or the obstacles have changed.
    pub fn settle(&mut self, links_changed: bool) -> bool {
        self.ranges.weights.update(&self.grid);
        if links_changed {
            self.ranges.links = link_range(&self.grid);
        }
        let now = (
            Pricing::new(&self.grid, &self.rules, &self.ranges),
            Obstacle::all_on(&self.grid, &self.rules),
        );
        let changed = (&now.0, &now.1) != (&self.pricing, &self.obstacles);
        (self.pricing, self.obstacles) = now;
        self.floor = Floor::of(self);
        changed
    }

    /// How many layers, rows and columns from the cell that a motion leaves or enters it may look at.
    pub fn reach(&self) -> [usize; 3] {
        let steps = self.motions.iter().map(|motion| 2 * motion.len()).max().unwrap_or(2);
        let cells = steps + self.footprints.as_ref().map_or(0, |footprints| footprints.reach);
        [usize::from(self.rules.changes_layers()), cells, cells]
    }
}

impl Ranges {
    fn of(grid: &Grid, rules: &Rules, meter: &mut Meter<'_>) -> Result<Ranges> {
        let halves = if grid.scale.top.is_some() { 0..2 * grid.rows() } else { 0..0 };
        let sides_by_row: Vec<_> =
            halves.map(|half| grid.scale.sides_at(half as f64 / 2.0)).collect();
        let extreme = |pick: fn(f64, f64) -> f64| {
            let inner = sides_by_row.iter().skip(1).copied();
            inner.reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))).unwrap_or(grid.scale.sides)
        };
        let heights = grid
            .heights
            .iter()
            .filter(|_| rules.slope_cost.is_some())
            .flat_map(|heights| heights.iter());
        let (low, high) = heights.fold((f64::MAX, f64::MIN), |(low, high), &height| {
            (if height < low { height } else { low }, if height > high { height } else { high })
        });
        Ok(Ranges {
            weights: WeightRanges::of(grid, meter)?,
            factors: grid
                .heading_weights
                .iter()
                .map(|weights| WeightRange::of(&weights.factors, |_| true))
                .collect(),
            links: link_range(grid),
            sides: [extreme(f64::min), extreme(f64::max)],
            sides_by_row: Arc::new(sides_by_row),
            relief: (high - low).max(0.0),
        })
    }
}

fn link_range(grid: &Grid) -> Option<WeightRange> {
    let costs: Vec<f64> = grid.links.iter().map(|(_, _, cost)| cost).collect();
    (!costs.is_empty()).then(|| WeightRange::of(&costs, |_| true))
}

/// Refuses rules that cannot work on this map.
fn check_mix(grid: &Grid, rules: &Rules) -> Result<()> {
    let refuse = |rule, why: &str| Err(Error::input(why).in_rule(rule));
    for (rule, given) in
        [("max-grade", rules.max_grade.is_some()), ("slope-cost", rules.slope_cost.is_some())]
    {
        if given && grid.shape.is_layered() {
            return refuse(rule, "it needs elevation, which does not work with layers");
        } else if given && !grid.has_elevation() {
            return refuse(rule, "it needs heights, and the map has no elevation");
        }
    }
    for (rule, given) in [("body", rules.body.is_some()), ("turn-radius", rules.rounds_bends())] {
        if given && grid.scale.top.is_some() {
            return refuse(rule, "it does not work on a map in degrees; project the map first");
        } else if given && !grid.scale.is_square() {
            let (width, height) = grid.cell_sides();
            return refuse(
                rule,
                &format!("it needs square cells, and these are {width} wide and {height} high"),
            );
        }
    }
    if rules.size.0 > grid.rows() || rules.size.1 > grid.cols() {
        return refuse(
            "size",
            &format!("the unit is larger than the map of {}×{}", grid.rows(), grid.cols()),
        );
    }
    if !grid.links.is_empty() {
        check_links_allowed(rules)?;
    }
    if grid.has_fences() { check_fences_allowed(rules) } else { Ok(()) }
}

pub(crate) fn check_links_allowed(rules: &Rules) -> Result<()> {
    match rules.rounds_bends() {
        true => Err(Error::input("it does not work with links").in_rule("turn-radius")),
        false => Ok(()),
    }
}

pub(crate) fn check_fences_allowed(rules: &Rules) -> Result<()> {
    let wide = [
        ("size", rules.size != (1, 1)),
        ("body", rules.body.is_some()),
        ("turn-radius", rules.rounds_bends()),
    ];
    match wide.into_iter().find(|&(_, given)| given) {
        Some((rule, _)) => Err(Error::input("it does not work with fences").in_rule(rule)),
        None => Ok(()),
    }
}

fn shortest_runs(grid: &Grid, rules: &Rules) -> Result<[usize; Heading::COUNT]> {
    let mut runs = [1; Heading::COUNT];
    for heading in Heading::every() {
        let steps = steps::steps_to_cover(
            rules.min_run_distance,
            grid.scale.length(heading, grid.middle_sides()),
        );
        if steps > MAX_RUN && rules.headings.contains(&heading) {
            let why = format!("that is {steps} steps {heading}, above the limit of {MAX_RUN}");
            return Err(Error::input(why).in_rule("min-run-distance"));
        }
        runs[heading as usize] = steps.max(rules.min_run.unwrap_or(1));
    }
    Ok(runs)
}
