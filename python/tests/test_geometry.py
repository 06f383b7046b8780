"""Vehicles' routes, judged by shapely from their poses alone, without the library's masks."""

import itertools
import math

import numpy as np
import pytest
import shapely

import gridturn as gt

# A body may touch a wall, so it is shrunk by this share of a cell.
TOUCH = 1e-6


def wrapped(angle):
    return (angle + math.pi) % math.tau - math.pi


def random_body(rng, cell):
    if rng.random() < 0.5:
        length, width = rng.uniform([0.6, 0.4], [4, 2.5]).round(1) * cell
        outline = shapely.box(-length / 2, -width / 2, length / 2, width / 2)
        return (length, width), outline
    # Lopsided, so that left and right or front and back cannot be mixed up unnoticed.
    points = rng.uniform([-1, -0.6], [2.5, 1.4], (6, 2)) * cell
    return points, shapely.MultiPoint(points).convex_hull


def obstacles(walls, cell):
    """The walls' squares and all that is off the map, whose bottom-left corner is at 0,0."""
    rows, cols = walls.shape
    squares = [
        shapely.box(col, rows - row - 1, col + 1, rows - row) for row, col in np.argwhere(walls)
    ]
    outside = shapely.box(-99, -99, cols + 99, rows + 99) - shapely.box(0, 0, cols, rows)
    return shapely.transform(shapely.union_all([outside, *squares]), lambda points: points * cell)


def between(one, other):
    """Poses from one to the next: a slide, a turn on the spot, or the one arc that joins them."""
    turn = wrapped(other.yaw - one.yaw)
    if abs(turn) > math.pi - 1e-9:
        turn = -math.pi  # A U-turn goes right.
    share, chord = np.linspace(0, 1, 25), complex(other.x - one.x, other.y - one.y)
    along = share if abs(turn) < 1e-9 else np.expm1(1j * turn * share) / np.expm1(1j * turn)
    return complex(one.x, one.y) + chord * along, one.yaw + turn * share


def placed(outline, poses):
    corners = np.array([complex(*corner) for corner in outline.exterior.coords])
    for one, other in itertools.pairwise([poses[0], *poses]):
        centres, yaws = between(one, other)
        rings = centres[:, None] + np.exp(1j * yaws)[:, None] * corners
        yield from shapely.polygons(np.stack([rings.real, rings.imag], axis=-1))


def check_line(route, radius, longest_step):
    """Holds the poses to the manual. Returns how many arcs and reverse moves it saw."""
    arcs = reverses = 0
    for one, other in itertools.pairwise(route.poses):
        chord, turn = complex(other.x - one.x, other.y - one.y), wrapped(other.yaw - one.yaw)
        assert abs(chord) <= longest_step * (1 + 1e-9)
        if abs(chord) < 1e-7 * longest_step:
            assert not radius or abs(turn) < 1e-9, "it turns on the spot"
            continue
        assert one.reverse == other.reverse
        # A chord of a circle points midway between the headings at its ends.
        moving = one.yaw + turn / 2 + (math.pi if other.reverse else 0)
        assert abs(wrapped(np.angle(chord) - moving)) < 1e-5
        if abs(turn) > 1e-9:
            assert 2 * abs(math.sin(turn / 2)) / abs(chord) == pytest.approx(1 / radius, rel=1e-5)
            arcs += 1
        reverses += bool(other.reverse)
    assert (reverses > 0) == any(action[0] == "backward" for action in route.actions)
    return arcs, reverses


def random_trips(seed, has_body, has_radius):
    rng = np.random.default_rng(seed)
    cell, headings = rng.choice([0.05, 1, 2.5]), rng.choice([4, 8, 16])
    walls = rng.random((30, 34)) < (0.015 if has_body else 0.08)
    body, outline = random_body(rng, cell) if has_body else (None, None)
    radius = rng.uniform(0.4, 4) * cell if has_radius else 0
    router = gt.Router(
        gt.Grid(blocked=walls, cell_size=cell),
        headings=headings,
        body=body,
        turn_radius=radius,
        turn_cost=rng.choice([0, 1]),
        reverse_cost=rng.choice([None, 1, 1.5]),
        corners=rng.choice(["avoid", "cut"]),
    )
    starts, goals = (
        [(*rng.integers(2, [28, 32]), rng.choice(router.headings)) for _ in range(8)] for _ in "ab"
    )
    routes = [route for route in router.routes(starts, goals, threads=1) if route]
    step = cell * math.sqrt({4: 1, 8: 2, 16: 5}[headings])
    return routes, obstacles(walls, cell), outline, radius, cell, step


@pytest.mark.parametrize(("has_body", "has_radius"), [(True, False), (True, True), (False, True)])
def test_a_vehicle_hits_nothing_and_keeps_its_radius(has_body, has_radius):
    found = arcs = reverses = near = 0
    for seed in range(25):
        routes, solid, outline, radius, cell, step = random_trips(seed, has_body, has_radius)
        shapely.prepare(solid)
        inner = solid.buffer(-TOUCH * cell, join_style="mitre")
        for route in routes:
            if has_body:
                shapes = list(
                    placed(outline.buffer(-TOUCH * cell, join_style="mitre"), route.poses)
                )
                assert not shapely.intersects(solid, shapes).any(), (seed, route)
            else:
                pairs = itertools.pairwise(route.poses)
                bends = [between(*pair)[0] for pair in pairs if pair[0].yaw != pair[1].yaw]
                points = np.array(bends, complex).ravel()
                shapes = shapely.points(points.real, points.imag)
                assert not shapely.contains(inner, shapes).any(), (seed, route)
            seen = check_line(route, radius, step)
            found, arcs, reverses = found + 1, arcs + seen[0], reverses + seen[1]
            near += shapely.dwithin(solid, shapes, 0.3 * cell).any()
    # Routes that were few, straight or far from every wall would prove little.
    assert min(found, reverses, 4 * near) > 40
    assert arcs > 200 if has_radius else arcs == 0


def test_the_judge_sees_a_body_that_is_too_wide():
    walls = np.zeros((5, 9), bool)
    walls[[1, 3], 4] = True
    poses = gt.Router(gt.Grid(blocked=walls), body=(1, 1)).route((2, 1, "E"), (2, 7, "E")).poses
    for half, hits in [(0.5 - TOUCH, False), (0.51, True)]:
        shapes = list(placed(shapely.box(-0.5, -half, 0.5, half), poses))
        assert shapely.intersects(obstacles(walls, 1), shapes).any() == hits
