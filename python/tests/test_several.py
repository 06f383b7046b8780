"""Matrices, alternatives and layouts."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import gridturn as gt

NETS = {"A": [(2, 0, "E"), (2, 6)], "B": [(0, 3), (4, 3), (4, 1)]}


@pytest.fixture
def board():
    return gt.Router(gt.Grid((5, 7)), turn_cost=1)


@pytest.fixture
def ring(tmp_path):
    (tmp_path / "ring.txt").write_text("fffffff\nfxxxxxw\nfffffff\n")
    return gt.Router(gt.load(tmp_path / "ring.txt", legend="f=1,w=2,x=wall"))


def test_a_matrix_holds_the_cost_of_each_route(router):
    starts, goals = [(0, 0, "S"), (5, 8), (0, 4)], [(0, 8), (2, 6, "N"), (0, 0), (5, 5)]
    routes = (router.routes(start, goals) for start in starts)
    expected = [[route.cost if route else np.inf for route in row] for row in routes]
    for threads in (1, 2):
        with pytest.warns(gt.MapWarning, match="0,4"):
            assert router.matrix(starts, goals, threads=threads).tolist() == expected


def test_a_matrix_takes_ends_in_any_form(router):
    assert router.matrix((0, 0), ~router.grid.blocked).shape == (1, 47)
    assert router.matrix([], [(0, 0), (0, 1)]).shape == (0, 2)
    assert router.matrix((0, 0), (0, 1), from_heading="S", to_heading="N").tolist() == [[3]]
    with pytest.warns(gt.MapWarning, match="moved to 0,3"):
        assert router.matrix((0, 0), (0, 4), snap=1).tolist() == [[3]]
    with pytest.raises(ValueError, match="off the map"):
        router.matrix((0, 0), (6, 0))


def test_alternatives_say_how_they_differ(ring):
    with pytest.warns(gt.MapWarning, match="found 2 of 3 routes; a larger within="):
        found = ring.alternatives()
    assert [route.overlap for route in found] == [0, 2 / 9]
    assert [route.length_by_class for route in found] == [{"f": 8}, {"f": 7, "w": 1}]
    assert all(ring.check(route).cost == route.cost for route in found)
    assert ring.route().overlap is None


@pytest.mark.parametrize(
    "limit", [{"within": 0.5}, {"within": "10%"}, {"max_overlap": "20%"}, {"apart": 2}]
)
def test_each_limit_binds_the_alternatives(ring, limit):
    assert len(ring.alternatives(count=2)) == 2
    with pytest.warns(gt.MapWarning, match="found 1 of 2"):
        ring.alternatives(count=2, **limit)


def test_alternatives_refuse_as_a_route_does(router):
    with pytest.raises(gt.NoRoute, match="unreachable"):
        router.alternatives((0, 0), (0, 8))
    for bad in [{"count": 0}, {"max_overlap": 30}, {"max_overlap": "half"}, {"apart": -1}]:
        with pytest.raises(ValueError, match=r"count|overlap|apart"):
            router.alternatives(**bad)


def test_alternatives_keep_their_table_through_a_pickle(ring, tmp_path):
    found = pickle.loads(pickle.dumps(ring.alternatives(count=2)))
    found.names = ["south", "north"]
    found.save(tmp_path / "table.csv")
    lines = (tmp_path / "table.csv").read_text().splitlines()
    assert lines[0].endswith('overlap,"length_in_f","length_in_w"')
    assert lines[2] == f'1,"north",9,8,8,1,1,{2 / 9},7,1'
    assert ">north<" in found._repr_svg_()


def test_nets_may_be_given_in_any_form(board, tmp_path):
    objects = [{"name": name, "ends": ends} for name, ends in NETS.items()]
    (tmp_path / "nets.jsonl").write_text("\n".join(map(json.dumps, objects)))
    layout = board.layout(NETS, crossing_cost=3)
    assert (layout.cost, layout.crossings, layout.failed) == (15, [(2, 3)], [])
    assert [len(branch.cells) for branch in layout["B"].branches] == [5, 3]
    for nets in [objects, NETS.items(), tmp_path / "nets.jsonl", str(tmp_path / "nets.jsonl")]:
        assert board.layout(nets, crossing_cost=3) == layout
    numbered = board.layout(np.array([[(0, 0), (0, 6)], [(1, 0), (1, 6)]]), from_heading="N")
    assert [(net.name, net.cost) for net in numbered] == [("0", 7), ("1", 7)]
    assert numbered[1] is numbered.nets[1]
    keyed = [{"net": "A", "ends": [(0, 0), (0, 6)]}, {"name": None, "ends": [(1, 0), (2, 6)]}]
    sums = [(net.name, net.steps, net.turns, net.ground_length) for net in board.layout(keyed)]
    assert sums == [("A", 6, 0, 6), ("1", 7, 1, 7)]


def test_notes_on_a_file_of_nets_name_keywords(tmp_path):
    (tmp_path / "nets.csv").write_text("net,row,col\nA,0,0\nA,0,1\n")
    (tmp_path / "map.asc").write_text("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1")
    router = gt.Router(gt.load(tmp_path / "map.asc"))
    with pytest.warns(gt.MapWarning, match="as cells; world="):
        router.layout(tmp_path / "nets.csv", world=True)


def test_crossings_are_suggested_only_where_they_could_be_allowed(board):
    with pytest.warns(gt.MapWarning) as notes:
        assert board.layout(NETS, gap=1).failed
    assert not any("crossing_cost" in str(note.message) for note in notes)


def test_a_net_that_fails_is_named_with_its_rivals(board):
    with pytest.warns(gt.MapWarning) as notes:
        layout = board.layout(NETS)
    (laid,), (failure,) = layout.nets, layout.failures
    assert (failure.reason, failure.rivals) == ("crowded", [laid.name])
    assert layout.failed == [failure.name]
    assert failure.name not in layout
    assert f'net "{failure.name}" is not laid' in str(notes[0].message)
    assert "crossing_cost=" in str(notes[1].message)


@pytest.mark.parametrize(
    ("nets", "error", "cause"),
    [
        ({"A": [(0, 0)]}, ValueError, '"A"'),
        ({"A": [(0, 0), (9, 0)]}, ValueError, '"A".*off the map'),
        ({"A": [(0, 0), "here"]}, TypeError, '"A".*a position is'),
        ([("A", [(0, 0), (0, 1)]), ("A", [(1, 0), (1, 1)])], ValueError, '"A"'),
        ([{"name": "A", "pins": [(0, 0), (0, 1)]}], ValueError, "'ends'"),
        (7, TypeError, "nets are like"),
        ("missing.csv", FileNotFoundError, "missing.csv"),
    ],
)
def test_a_net_that_makes_no_sense_is_named(board, nets, error, cause):
    with pytest.raises(error, match=cause):
        board.layout(nets)


@pytest.mark.filterwarnings("ignore::gridturn.MapWarning")
@pytest.mark.parametrize("extension", ["json", "csv", "geojson", "svg"])
def test_a_layout_is_saved_as_the_command_saves_it(extension, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "side.txt").write_text("....\n....\n...#\n")
    (tmp_path / "nets.csv").write_text(
        "net,layer,row,col\n<a>,0,0,0\n<a>,1,0,3\n<a>,1,1,0\nlost,0,2,3\nlost,0,2,0\n"
    )
    args = f"layout side.txt nets.csv --layer side.txt --headings 6 -o command.{extension}"
    run = subprocess.run([sys.executable, "-m", "gridturn", *args.split()], capture_output=True)
    assert run.returncode == 1
    layout = gt.Router(gt.load("side.txt", layers=["side.txt"]), headings=6).layout("nets.csv")
    pickle.loads(pickle.dumps(layout)).save(f"python.{extension}")
    ours, theirs = (tmp_path / f"{name}.{extension}" for name in ("python", "command"))
    assert ours.read_bytes() == theirs.read_bytes()
