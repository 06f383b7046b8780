"""Every example that a user may read runs."""

import doctest
import itertools
import re
import runpy
import sys
import types

import numpy as np
import pytest
from conftest import ROOT

import gridturn as gt

PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    if PYTHON_BLOCK.search(page.read_text(encoding="utf-8"))
]


def public_objects():
    yield "gridturn", gt
    for name in gt.__all__:
        value = getattr(gt, name)
        if callable(value):
            yield name, value
        if isinstance(value, type):
            members = (m for m in vars(value) if not m.startswith("_"))
            fields = getattr(value, "__dataclass_fields__", ())
            yield from ((f"{name}.{m}", getattr(value, m)) for m in members if m not in fields)


DOCSTRINGS = {name: value.__doc__ or "" for name, value in public_objects()}


def run_page(page, monkeypatch):
    """Runs the blocks of a page in order as one script, and returns its variables."""
    text, script = page.read_text(encoding="utf-8"), types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    for block in PYTHON_BLOCK.finditer(text):
        padding = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(padding + block[1], str(page), "exec"), vars(script))
    return script


def test_everything_public_has_a_docstring():
    assert [name for name, text in DOCSTRINGS.items() if not text] == []


@pytest.mark.parametrize("name", [name for name, text in DOCSTRINGS.items() if ">>>" in text])
def test_docstring(name, checkout):
    test = doctest.DocTestParser().get_doctest(DOCSTRINGS[name], {"gt": gt}, name, None, None)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, checkout, monkeypatch):
    run_page(page, monkeypatch)


def test_the_dask_recipe_answers_as_one_process(checkout, monkeypatch):
    page = run_page(ROOT / "docs/python.md", monkeypatch)
    assert page.routes == page.router.routes(page.starts, page.goals)
    assert sum(route is not None for route in page.routes) == 64
    assert np.array_equal(page.fields, page.router.fields(to=page.goals, dtype="uint16"))


def test_warehouse(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/warehouse.py"))
    assert job.tables.shape == (200, 140, 500, 4)
    assert job.tables[0, 3, 7, 2] == job.route.cost
    ticks = (amount if kind == "forward" else amount / 90 for kind, amount in job.route.actions)
    assert sum(ticks) == job.route.cost
    # One-way aisles make the way back another length, which a table from the goal would give.
    pairs = [(table[3, 7, 2], goal) for table, goal in zip(job.tables, job.goals, strict=True)]
    assert all(cost == job.router.route((3, 7, "W"), goal).cost for cost, goal in pairs[:20])
    assert any(cost != job.router.route(goal, (3, 7, "E")).cost for cost, goal in pairs[:20])


def test_pipeline(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/pipeline.py"))
    cells = job.route.cells
    assert [600, 300] in cells.tolist()
    assert (job.land[tuple(cells.T)] > 0).all()
    for kind, amount in job.route.actions:
        assert amount >= 3 if kind == "forward" else amount == 45
    assert job.corridor.mask[tuple(cells.T)].all()
    assert job.corridor.costs.max() == pytest.approx(1.02 * job.route.cost, rel=1e-4)
    assert (checkout / "corridor.png").read_bytes().startswith(b"\x89PNG")


def test_floors(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/floors.py"))
    assert len(job.units) == (~job.walls).sum()
    assert {tuple(unit) for unit in job.units.tolist()} == set(job.exits)
    assert all(tuple(job.flow[upper]) == lower for lower, upper, _ in (job.stairs, job.lift))


def test_board(checkout):
    wires = runpy.run_path("examples/board.py")["wires"].values()
    vias = [np.count_nonzero(np.diff(wire.cells[:, 0])) for wire in wires]
    assert vias == [2, 0]


def test_ship(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/ship.py"))
    steps = np.diff(job.pipe.cells, axis=0)
    assert not job.steel[tuple(job.pipe.cells.T)].any()
    assert steps[[0, -1]].tolist() == [[1, 0, 0], [0, 0, 1]]
    elbows = np.flatnonzero(np.diff(steps, axis=0).any(axis=1))
    assert len(elbows) == job.pipe.turns
    assert np.diff(elbows).min() >= 4


def test_replan(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/replan.py"))
    *earlier, last = job.plans.values()
    assert job.router.check(last).is_valid
    assert [job.router.check(plan).is_valid for plan in earlier] == [False, False]
    assert earlier[-1].cells.tolist().count(last.cells[0].tolist()) == 1


def test_diagram(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/diagram.py"))
    assert len(job.lines) == 40
    assert len(job.layouts[12].crossings) < len(job.layouts[1].crossings)
    assert all((np.diff(line, axis=0) == 0).any(axis=1).all() for line in job.lines.values())
    assert all(net.branches[0].actions[0][0] == "forward" for net in job.layouts[12].nets)


def test_pcb(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/pcb.py"))
    copper = [np.concatenate([branch.cells for branch in net.branches]) for net in job.layout.nets]
    assert len(copper) == 12
    for one, other in itertools.combinations(copper, 2):
        apart = np.abs(one[:, None] - other)
        assert apart[apart[..., 0] == 0].max(axis=1).min(initial=2) >= 2


def test_wind_farm(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/wind_farm.py"))
    assert {branch.goal for branch in job.layout["cable"].branches} == set(job.turbines)
    assert job.layout.cost < 0.7 * job.separate


def test_power_line(checkout):
    job = types.SimpleNamespace(**runpy.run_path("examples/power_line.py"))
    assert len(job.lines) == 3
    for line in job.lines:
        assert job.router.check(line).is_valid
        assert sum(line.length_by_class.values()) == pytest.approx(line.ground_length)
