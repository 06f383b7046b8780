//! The maps to measure on: read from a folder, or generated.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use gridturn::{Algorithm, Cell, Grid, Query, Router, Rules};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};

/// Where a folder holds all of these, the racetrack and field rows use just them.
#[rustfmt::skip]
const TEN: [&str; 10] = [
    "Boston_0_1024", "Aftershock", "16room_000", "Paris_0_512", "random512-10-0",
    "brc202d", "den520d", "random512-30-0", "warehouse_large", "maze512-1-0",
];

pub type Pair = (Cell, Cell);

pub struct Board {
    pub name: String,
    pub grid: Grid,
    /// The solvable rows of the map's scenario file, if it has one.
    pub scenario: Vec<Pair>,
}

pub struct Maps {
    pub folder: Option<PathBuf>,
    /// Made when first needed, so that they do not count in the memory of other work.
    boards: OnceCell<Vec<Board>>,
}

/// The cost of the best route for each pair.
pub fn route_costs(router: &Router, pairs: &[Pair], algorithm: Algorithm) -> Vec<f64> {
    pairs
        .iter()
        .map(|pair| router.route(&query(pair).algorithm(algorithm)).unwrap().cost())
        .collect()
}

pub fn open_cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    let cells =
        (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| Cell::new(row, col)));
    cells.filter(|&cell| !grid.is_blocked(cell))
}

pub fn query(&(start, goal): &Pair) -> Query {
    Query::new().from(start).to(goal)
}

impl Board {
    pub fn new(name: &str, grid: Grid) -> Board {
        Board { name: name.into(), grid, scenario: Vec::new() }
    }

    pub fn router(&self, rules: &Rules) -> Router {
        Router::new(self.grid.clone(), rules.clone()).unwrap()
    }

    /// Seeded random pairs of cells that four headings join.
    pub fn pairs(&self, count: usize) -> Vec<Pair> {
        let (router, mut random) = (self.router(&Rules::default()), StdRng::seed_from_u64(1));
        let open: Vec<Cell> = open_cells(&self.grid).collect();
        let draws = std::iter::repeat_with(|| {
            (*open.choose(&mut random).unwrap(), *open.choose(&mut random).unwrap())
        });
        let joined = |pair: &Pair| router.route(&query(pair)).is_ok();
        draws.filter(joined).take(count).collect()
    }
}

impl Maps {
    pub fn new(folder: Option<PathBuf>) -> Maps {
        Maps { folder, boards: OnceCell::new() }
    }

    fn boards(&self) -> &[Board] {
        self.boards.get_or_init(|| {
            let read = self.folder.as_deref().map(Maps::read).filter(|boards| !boards.is_empty());
            read.unwrap_or_else(Maps::generated)
        })
    }

    fn read(folder: &Path) -> Vec<Board> {
        let board = |path: PathBuf| Board {
            name: path.file_stem().unwrap().to_string_lossy().into(),
            grid: moving_ai(&std::fs::read_to_string(&path).unwrap()),
            scenario: std::fs::read_to_string(path.with_extension("map.scen"))
                .map_or(Vec::new(), |text| scenario(&text)),
        };
        map_files(folder).into_iter().map(board).collect()
    }

    fn generated() -> Vec<Board> {
        let random = &mut StdRng::seed_from_u64(2);
        let boards = [
            ("city", city(1024, random)),
            ("rooms", rooms(512, random)),
            ("random 10%", scattered(512, 0.1, random)),
            ("random 30%", scattered(512, 0.3, random)),
            (
                "warehouse",
                walled(140, 500, |row, col| {
                    (4..136).contains(&row)
                        && (4..496).contains(&col)
                        && row % 3 != 0
                        && col % 11 != 0
                }),
            ),
            ("maze", maze(511, random)),
        ];
        boards.map(|(name, grid)| Board::new(name, grid)).into()
    }

    pub fn chosen(&self) -> Vec<&Board> {
        let ten = TEN.iter().map(|name| self.boards().iter().find(|board| board.name == *name));
        ten.collect::<Option<_>>().unwrap_or_else(|| self.boards().iter().collect())
    }

    /// For each map with a scenario, about `count` rows spread over it. Without any, random pairs.
    pub fn scenarios(&self, count: usize) -> Vec<(&Board, Vec<Pair>)> {
        let any = self.boards().iter().any(|board| !board.scenario.is_empty());
        let pairs = |board: &Board| match board.scenario.len() {
            0 => board.pairs(count),
            rows => board.scenario.iter().copied().step_by(rows.div_ceil(count)).collect(),
        };
        self.boards()
            .iter()
            .filter(|board| !any || !board.scenario.is_empty())
            .map(|board| (board, pairs(board)))
            .collect()
    }

    /// The same with just `count` rows for each map, which repeat if it has fewer.
    pub fn repeated_scenarios(&self, count: usize) -> impl Iterator<Item = (&Board, Vec<Pair>)> {
        // A scenario is sorted by length, and a prime stride mixes it.
        const STRIDE: usize = 7919;
        let repeat =
            move |pairs: Vec<Pair>| (0..count).map(|at| pairs[at * STRIDE % pairs.len()]).collect();
        self.scenarios(count).into_iter().map(move |(board, pairs)| (board, repeat(pairs)))
    }
}

fn map_files(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(path) else {
        return Vec::from_iter(
            path.extension().filter(|&extension| extension == "map").map(|_| path.into()),
        );
    };
    let mut files: Vec<_> = entries.flat_map(|entry| map_files(&entry.unwrap().path())).collect();
    files.sort();
    files
}

fn moving_ai(text: &str) -> Grid {
    let rows: Vec<&[u8]> =
        text.lines().skip(4).map(str::as_bytes).filter(|row| !row.is_empty()).collect();
    walled(rows.len(), rows[0].len(), |row, col| b"@OTW".contains(&rows[row][col]))
}

fn scenario(text: &str) -> Vec<Pair> {
    let pair = |line: &str| {
        let numbers: Vec<f64> =
            line.split_whitespace().skip(4).map(|field| field.parse().unwrap()).collect();
        let &[x, y, goal_x, goal_y, length] = &numbers[..] else { return None };
        (length > 0.0).then(|| {
            (Cell::new(y as usize, x as usize), Cell::new(goal_y as usize, goal_x as usize))
        })
    };
    text.lines().filter_map(pair).collect()
}

pub fn mask(rows: usize, cols: usize, mut holds: impl FnMut(usize, usize) -> bool) -> Vec<bool> {
    (0..rows * cols).map(|at| holds(at / cols, at % cols)).collect()
}

pub fn walled(rows: usize, cols: usize, is_wall: impl FnMut(usize, usize) -> bool) -> Grid {
    Grid::new(rows, cols).unwrap().with_blocked(&mask(rows, cols, is_wall)).unwrap()
}

/// Walls at random, but none near the two corners.
pub fn scattered(side: usize, share: f64, random: &mut StdRng) -> Grid {
    walled(side, side, |row, col| {
        (3..2 * side - 4).contains(&(row + col)) && random.random_bool(share)
    })
}

/// Rectangular buildings of many sizes, which may overlap.
fn city(side: usize, random: &mut StdRng) -> Grid {
    let mut walls = vec![false; side * side];
    for _ in 0..side * side / 2500 {
        let [top, left] = [(); 2].map(|()| random.random_range(0..side - 50));
        let [height, width] = [(); 2].map(|()| random.random_range(8..50));
        (top..top + height).for_each(|row| walls[row * side + left..][..width].fill(true));
    }
    walled(side, side, |row, col| walls[row * side + col])
}

/// Rooms of 15×15 cells, with a door in most walls.
fn rooms(side: usize, random: &mut StdRng) -> Grid {
    let doors: Vec<usize> = (0..side * side).map(|_| random.random_range(1..19)).collect();
    walled(side, side, |row, col| match (row % 16, col % 16) {
        (0, along) => along != doors[row * side + col - along],
        (along, 0) => along != doors[(row - along) * side + col + 1],
        _ => false,
    })
}

/// A maze of one-cell corridors with no loop.
fn maze(side: usize, random: &mut StdRng) -> Grid {
    let (mut walls, mut path) = (vec![true; side * side], vec![(0_usize, 0_usize)]);
    walls[0] = false;
    while let Some(&(row, col)) = path.last() {
        let mut next = [
            (row + 2, col),
            (row.wrapping_sub(2), col),
            (row, col + 2),
            (row, col.wrapping_sub(2)),
        ];
        next.shuffle(random);
        match next
            .into_iter()
            .find(|&(row, col)| row < side && col < side && walls[row * side + col])
        {
            Some((next_row, next_col)) => {
                walls[next_row * side + next_col] = false;
                walls[(row + next_row) / 2 * side + (col + next_col) / 2] = false;
                path.push((next_row, next_col));
            }
            None => path.truncate(path.len() - 1),
        }
    }
    walled(side, side, |row, col| walls[row * side + col])
}
