"""Landmarks: they save work, and change no cost."""

import pickle

import numpy as np
import pytest

import gridturn as gt


@pytest.fixture
def maze():
    """Walls that are open at alternate ends, so that distance is a poor guide."""
    walls = np.zeros((63, 64), dtype=bool)
    walls[7::16, :-1] = walls[15::16, 1:] = True
    return gt.Router(gt.Grid(blocked=walls), preset="robot")


def test_it_lasts_until_a_route_may_be_cheaper(maze):
    cost, calls = maze.route().cost, []
    maze.prepare(progress=lambda *call: calls.append(call))
    assert calls[-1][0] == calls[-1][1]
    assert (maze.prepared, maze.route().cost) == (True, cost)
    copy = maze.copy()
    assert not pickle.loads(pickle.dumps(maze)).prepared
    maze.block((3, 3))
    assert maze.prepared
    maze.unblock((7, 0))
    assert (maze.prepared, copy.prepared) == (False, True)
    assert maze.route().cost < cost


def test_an_edit_made_meanwhile_is_not_lost(maze):
    maze.prepare(progress=lambda done, total: done or maze.unblock((7, 0)))
    assert not maze.prepared
    assert maze.route((6, 0), (8, 0)).steps == 2


def test_landmarks_beyond_the_budget_are_refused():
    router = gt.Router(gt.Grid((400, 400)), max_memory=1_000_000)
    with pytest.raises(MemoryError, match="max_memory"):
        router.prepare()
    assert (router.prepared, router.route((0, 0), (0, 1)).cost) == (False, 1)


def test_the_last_part_of_a_long_batch_is_prepared_for_as_the_first(maze):
    starts = [(at % 7, at % 61) for at in range(4100)]
    routes = maze.routes(starts, (40, 9))
    assert not maze.prepared
    plain = maze.route(starts[-1], (40, 9))
    maze.prepare()
    prepared = maze.route(starts[-1], (40, 9))
    assert routes[-1].stats == prepared.stats != plain.stats
    assert routes[-1].cost == plain.cost
