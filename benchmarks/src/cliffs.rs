//! The rows for awkward questions, each against a plain field on the same map. Every call is a router's first.

use gridturn::{Cell, Error, Field, FieldQuery, Grid, Heading, Margin, Pose, Query, Router};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::maps::{Maps, open_cells, scattered, walled};
use crate::measure::{Ratios, assert_close, in_turns, timed};
use crate::release::rules;

/// The second has ten times the cells.
const SIDES: [usize; 2] = [1000, 3162];

struct Case {
    name: String,
    grid: Grid,
    rules: &'static str,
    /// Where the field starts.
    start: Cell,
}

impl Case {
    fn new(name: &str, grid: Grid, rules: &'static str, start: Cell) -> Case {
        Case { name: format!("{name}{}²", grid.rows()), grid, rules, start }
    }

    fn router(&self) -> Router {
        Router::new(self.grid.clone(), rules(self.rules)).unwrap()
    }

    /// Adds the times of a question and of the field, and gives the answers to both.
    fn time<R>(&self, ratios: &mut Ratios, ask: impl Fn(&Router) -> R) -> (R, Field) {
        let (ours, field) = in_turns(
            || {
                let router = self.router();
                timed(|| ask(&router))
            },
            || {
                let router = self.router();
                timed(|| router.field(&FieldQuery::from([self.start])).unwrap())
            },
        );
        ratios.add(&self.name, 1, ours.0, field.0);
        (ours.1, field.1)
    }
}

pub fn many_ends(_: &Maps) {
    let (mut corridors, mut closest) = (Ratios::default(), Ratios::default());
    for side in SIDES {
        let (grid, corner) = (scattered(side, 0.1, &mut StdRng::seed_from_u64(8)), Cell::new(0, 0));
        // The open cells of a ninth of the columns are a tenth of all cells.
        let starts = open_cells(&grid).filter(|cell| cell.col < side / 9);
        let goals =
            Query::new().to_any(open_cells(&grid).filter(|cell| cell.col >= side - side / 9));
        let (query, case) = (
            goals.clone().from_any(starts),
            Case::new("corridor, ", grid.clone(), "racetrack", corner),
        );
        let (corridor, _) =
            case.time(&mut corridors, |router| router.corridor(&query, Margin::Cost(0.0)).unwrap());
        assert_eq!(corridor.cost(), case.router().route(&query).unwrap().cost());

        let wall = side - side / 8;
        let split = walled(side, side, |row, col| col == wall || grid.is_blocked((row, col)));
        let (query, case) =
            (goals.from(corner).closest(true), Case::new("closest, ", split, "racetrack", corner));
        let (route, field) = case.time(&mut closest, |router| router.route(&query).unwrap());
        let end = route.goal().cell;
        assert!(!route.reached() && end.col == wall - 1);
        assert_eq!(field.get(&[end.row, end.col]), Some(route.cost()));
    }
    corridors.print_time("a corridor with 10⁵ and 10⁶ starts and as many goals", "one field");
    closest.print_time("`closest` with 10⁵ and 10⁶ goals behind a wall", "one field");
}

pub fn many_starts(_: &Maps) {
    let mut ratios = Ratios::default();
    for (side, text) in
        [400, 1265].into_iter().flat_map(|side| [(side, "headings=4"), (side, "robot")])
    {
        let (grid, mut random) = (Grid::new(side, side).unwrap(), StdRng::seed_from_u64(9));
        let starts: Vec<Cell> = open_cells(&grid).filter(|_| random.random_bool(0.4)).collect();
        let case = Case::new(&format!("{text}, "), grid, text, starts[starts.len() / 2]);
        let query = FieldQuery::from(starts.iter().copied());
        let (many, one) = case.time(&mut ratios, |router| router.field::<f64>(&query).unwrap());
        assert!(many.values().iter().zip(one.values()).all(|(many, one)| many <= one));
        assert_eq!(many.values().iter().filter(|&&cost| cost == 0.0).count(), starts.len());
    }
    ratios.print_time("a field from 40% of the cells of 400² and 1265²", "a field from one cell");
}

/// A goal in the middle of an open map, with walls where `is_wall` holds for the rows and columns from it.
fn around_goal(side: usize, is_wall: impl Fn(isize, isize) -> bool) -> Grid {
    let middle = (side / 2) as isize;
    walled(side, side, |row, col| is_wall(row as isize - middle, col as isize - middle))
}

pub fn hard_goals(_: &Maps) {
    let mut ratios = Ratios::default();
    for side in SIDES {
        let (middle, mut weights) = (side / 2, vec![1.0; side * side]);
        weights[middle * side + middle] = 5000.0;
        let heavy = Grid::new(side, side).unwrap().with_weights(weights).unwrap();
        let dock = around_goal(side, |down, across| (down, across) == (0, -1));
        // A passage leads in along the row above the goal, and so ends in a run of one step.
        let bend = around_goal(side, |down, across| {
            down.abs().max(across.abs()) <= 4
                && (down, across) != (0, 0)
                && !(down == -1 && across <= 0)
        });
        let ring = around_goal(side, |down, across| down.abs().max(across.abs()) == 3);
        let (goal, facing) =
            (Pose::from((middle, middle)), Pose::from((middle, middle, Heading::E)));
        for (name, grid, text, goal) in [
            ("heavy, ", heavy, "turn-cost=2", goal),
            ("dock, ", dock, "turn-cost=2 end-turns=none", facing),
            ("bend, ", bend, "turn-cost=2 min-run=3", goal),
            ("walled in, ", ring, "turn-cost=2", goal),
        ] {
            let case = Case::new(name, grid, text, Cell::new(middle, middle - 10));
            let query = Query::new().from(case.start).to(goal);
            let (cost, _) = case.time(&mut ratios, |router| match router.route(&query) {
                Err(Error::NoRoute { .. }) => f64::INFINITY,
                route => route.unwrap().cost(),
            });
            assert_close(&[cost], &[if case.grid.has_weights() { 5009.0 } else { f64::INFINITY }]);
        }
    }
    let work = "a near goal that weighs 5000, faces a wall, lies behind too tight a bend or is walled in, on 1000² and 3162²";
    ratios.print_time(work, "one field");
}

pub fn zeros(_: &Maps) {
    let mut ratios = Ratios::default();
    for side in SIDES {
        let grid = Grid::new(side, side).unwrap().with_weights(vec![0.0; side * side]).unwrap();
        let case = Case::new("", grid, "headings=4", Cell::new(0, 0));
        let (route, _) = case.time(&mut ratios, |router| router.route(&Query::new()).unwrap());
        assert_eq!((route.cost(), route.steps()), (0.0, 2 * (side - 1)));
    }
    ratios.print_time("the fewest steps over zero weights, on 1000² and 3162²", "one field");
}
