//! The rows for layers and links.

use gridturn::{Algorithm, FieldQuery, Grid, Link, Query, Router, Site};
use pathfinding::prelude::astar;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::maps::{Maps, Pair, route_costs};
use crate::measure::{Ratios, interleaved};
use crate::peers::{CORNER, STEP};
use crate::release::rules;

/// Layers, rows and columns.
const SIZE: [usize; 3] = [50, 200, 200];
/// Any other heading is twice an axis, plus one if it goes down that axis.
const FREE: u8 = 6;

/// A place in a `Room`: one more than a site on each axis.
type Spot = [u8; 3];

/// The open cells of a room, in a flat array with a wall all round.
struct Room(Vec<bool>);

fn index(spot: Spot) -> usize {
    let [layer, row, col] = spot.map(usize::from);
    (layer * (SIZE[1] + 2) + row) * (SIZE[2] + 2) + col
}

fn spots(from: [usize; 3], size: [usize; 3]) -> impl Iterator<Item = Spot> {
    (0..size.iter().product()).map(move |at: usize| {
        let within = [at / size[2] / size[1], at / size[2] % size[1], at % size[2]];
        [0, 1, 2].map(|axis| (from[axis] + within[axis] + 1) as u8)
    })
}

fn site(spot: Spot) -> Site {
    let [layer, row, col] = spot.map(|at| usize::from(at) - 1);
    Site::new(layer, row, col)
}

impl Room {
    /// Boxes fill about a fifth of it.
    fn new(random: &mut StdRng) -> Room {
        let mut open = vec![false; SIZE.map(|side| side + 2).iter().product()];
        spots([0; 3], SIZE).for_each(|spot| open[index(spot)] = true);
        for _ in 0..100 {
            let size = [(); 3].map(|()| random.random_range(5..30));
            let from = [0, 1, 2].map(|axis| random.random_range(0..=SIZE[axis] - size[axis]));
            spots(from, size).for_each(|spot| open[index(spot)] = false);
        }
        Room(open)
    }

    /// The cheapest route by `pathfinding::astar`. The estimate is the steps and elbows of an empty room.
    fn cost(&self, [start, goal]: [Spot; 2]) -> f64 {
        let successors = |&(from, heading): &(Spot, u8)| {
            (0..6).filter(move |next| heading != next ^ 1).filter_map(move |next: u8| {
                let (mut to, axis) = (from, usize::from(next / 2));
                to[axis] = to[axis] + 1 - 2 * (next % 2);
                let cost = STEP + if heading == next || heading == FREE { 0 } else { CORNER };
                self.0[index(to)].then_some(((to, next), cost))
            })
        };
        let estimate = |&(at, heading): &(Spot, u8)| {
            let gaps = [0, 1, 2].map(|axis| i32::from(goal[axis]) - i32::from(at[axis]));
            let runs = gaps.iter().filter(|&&gap| gap != 0).count() as u32;
            let ahead = gaps
                .get(usize::from(heading / 2))
                .map(|&gap| if heading % 2 == 0 { gap } else { -gap });
            let elbows = match ahead {
                Some(0) => runs,
                Some(..0) => runs.max(2),
                _ => runs.saturating_sub(1),
            };
            STEP * gaps.iter().map(|gap| gap.unsigned_abs()).sum::<u32>() + CORNER * elbows
        };
        f64::from(astar(&(start, FREE), successors, estimate, |state| state.0 == goal).unwrap().1)
    }
}

pub fn room(_: &Maps) {
    let random = &mut StdRng::seed_from_u64(10);
    let room = Room::new(random);
    let walls: Vec<bool> = spots([0; 3], SIZE).map(|spot| !room.0[index(spot)]).collect();
    let grid = Grid::layered(SIZE[0], SIZE[1], SIZE[2]).unwrap().with_blocked(&walls).unwrap();
    let router = Router::new(grid, rules("racetrack headings=6")).unwrap();
    let route =
        |[start, goal]: [Spot; 2]| router.route(&Query::new().from(site(start)).to(site(goal)));
    let draws = std::iter::repeat_with(|| {
        [(); 2].map(|()| SIZE.map(|side| random.random_range(1..=side) as u8))
    });
    let pairs: Vec<_> = draws.filter(|&pair| route(pair).is_ok()).take(100).collect();
    let (ours, peer) = interleaved(
        || pairs.iter().map(|&pair| route(pair).unwrap().cost()).collect::<Vec<_>>(),
        || pairs.iter().map(|&pair| room.cost(pair)).collect::<Vec<_>>(),
    );
    assert_eq!(ours.1, peer.1);
    let mut ratios = Ratios::default();
    ratios.add("room", pairs.len(), ours.0, peer.0);
    let work = "routes among boxes in 200×200×50, six headings, elbows at a price";
    ratios.print(work, "`pathfinding::astar`, same heuristic");
}

pub fn links(maps: &Maps) {
    let mut ratios = Ratios::default();
    for board in maps.chosen() {
        let pairs = board.pairs(120);
        let (linked, pairs) = pairs.split_at(100);
        // Each crosses the map for the price of one step, which misleads an estimate the most.
        let links = linked.iter().map(|&(from, to)| Link::new(from, to, STEP.into()));
        let router =
            Router::new(board.grid.clone().with_links(links).unwrap(), rules("racetrack")).unwrap();
        let by_field = |&(start, goal): &Pair| {
            let field = router.field::<u32>(&FieldQuery::from([start])).unwrap();
            f64::from(field.get(&[goal.row, goal.col]).unwrap())
        };
        let (ours, fields) = interleaved(
            || route_costs(&router, pairs, Algorithm::Auto),
            || pairs.iter().map(by_field).collect::<Vec<_>>(),
        );
        assert_eq!(ours.1, fields.1);
        ratios.add(&board.name, pairs.len(), ours.0, fields.0);
    }
    ratios.print_time("racetrack routes with 100 links", "our own field on that map");
}
