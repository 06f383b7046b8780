"""Work and memory follow the job, and what does not fit is a MemoryError, never an abort."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import gridturn as gt


def test_a_tour_grows_with_its_stops(rng):
    router, stops = gt.Router(gt.Grid((1000, 1000)), headings=8), rng.integers(1000, size=(800, 2))
    few, many = (router.route(via=stops[:count]).stats.work for count in (200, 800))
    assert many < 6 * few


def test_nearby_waypoints_take_the_memory_of_their_area(rng):
    stops = 2000 + rng.integers(-5, 6, size=(2000, 2)).cumsum(axis=0)
    router = gt.Router(gt.Grid((4000, 4000)), max_memory=50e6)
    assert router.route(stops[0], stops[-1], via=stops).steps == abs(np.diff(stops, axis=0)).sum()


def test_a_dear_goal_does_not_flood_the_map():
    weights = np.ones((1500, 1500))
    weights[700, 710] = 5000
    route = gt.Router(gt.Grid(weights=weights)).route((700, 700), (700, 710))
    assert route.cost == 5009
    assert route.stats.work < weights.size / 64 / 30


def test_a_mask_is_never_spelled_out_in_python():
    router, mask = gt.Router(gt.Grid((1000, 1000))), np.ones((1000, 1000), bool)
    tracemalloc.start()
    router.set_weight(mask, 2)
    router.field(to=mask)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < mask.size


def test_a_mask_to_edit_takes_little_of_the_budget():
    router = gt.Router(gt.Grid((1000, 1000)), max_memory=2e6)
    router.block(np.ones((1000, 1000), bool))
    assert router.grid.blocked.all()


@pytest.mark.parametrize(
    "ask",
    [
        lambda router: router.route(to=np.ones((300, 300), bool)),
        lambda router: router.field(to=np.ones((300, 300), bool)),
        lambda router: router.route(via=iter(lambda: (0, 0), None)),
        lambda router: router.link(iter(lambda: ((0, 0), (1, 1), 1), None)),
        lambda router: router.routes((0, 0), [(0, 1)] * 20_000),
        lambda router: router.check(np.broadcast_to([0, 0], (10**9, 2))),
    ],
)
def test_arguments_and_answers_are_within_the_budget(ask):
    router = gt.Router(gt.Grid((300, 300)), max_memory=2e6)
    with pytest.raises(MemoryError, match="max_memory="):
        ask(router)
    assert router.route((0, 0), (0, 5)).cost == 5


UNDER_A_CAP = """
import resource
import numpy as np
import gridturn as gt

walls = np.ones((1000, 1000), bool)
cells, everywhere = np.argwhere(walls), np.ones((4000, 4000), bool)
maze = walls.copy()
maze[::2] = maze[1::4, -1] = maze[3::4, 0] = False
route = gt.Router(gt.Grid(blocked=maze)).route(to=(998, 0))
check = gt.Router(gt.Grid(blocked=walls)).check(cells[:400_000])
# A budget that is no help, so that the system refuses first.
large, small = (gt.Router(gt.Grid((side, side)), max_memory=1e12) for side in (4000, 1000))

with open("/proc/self/statm") as file:
    held = int(file.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 30_000_000,) * 2)
for ask in [
    lambda: large.set_weight(everywhere, 2),
    lambda: large.route(to=everywhere),
    lambda: small.field(to=cells),
    lambda: small.routes(cells, cells, threads=1),
    lambda: check.violations,
    lambda: route.poses,
]:
    try:
        ask()
    except MemoryError:
        print("refused")
print(small.route((0, 0), (0, 5)).cost)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on the address space")
def test_nothing_aborts_where_the_system_refuses():
    ran = subprocess.run([sys.executable, "-c", UNDER_A_CAP], capture_output=True, text=True)
    assert (ran.stdout.split(), ran.stderr) == (["refused"] * 6 + ["5.0"], "")


def test_an_edited_router_forgets_odd_weights():
    router = gt.Router(gt.Grid(weights=[[0.1, 0.2, 0.3], [0.3, 3.4e38, 0.1], [0.1, 0.2, 1]]))
    router.block((1, 1))
    router.set_weight((2, 2), 1 / 3)
    router.set_weight((2, 2), 1)
    assert router.count(cheapest=True) == 2
    assert router.field()[0, 0] == 1.6
