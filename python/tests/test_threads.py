"""Progress, Ctrl-C, and one router in several threads. A fault here may show as a hang."""

import _thread
import faulthandler
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridturn as gt


@pytest.fixture(autouse=True)
def _end_a_hang():
    faulthandler.dump_traceback_later(300, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture(scope="module")
def large():
    weights = np.random.default_rng(0).uniform(1, 9, (500, 500))
    return gt.Router(gt.Grid(weights=weights), headings=8, turn_cost=3)


QUESTIONS = {
    "route": lambda router, **watch: router.route(**watch),
    "routes": lambda router, **watch: router.routes((0, 0), [(499, 499)] * 8, threads=2, **watch),
    "field": lambda router, **watch: router.field(**watch),
    "fields": lambda router, **watch: router.fields(to=[(0, 0)] * 8, threads=2, **watch),
    "count": lambda router, **watch: router.count(cheapest=True, **watch),
    "sample": lambda router, **watch: router.sample(cheapest=True, **watch),
    "flow": lambda router, **watch: router.flow(**watch),
    "nearest": lambda router, **watch: router.nearest(**watch),
    "check": lambda router, **watch: router.check(np.tile([[0, 0], [0, 1]], (10**5, 1)), **watch),
    "corridor": lambda router, **watch: router.corridor(**watch),
    "prepare": lambda router, **watch: router.prepare(**watch),
    "matrix": lambda router, **watch: router.matrix([(0, 0)] * 4, [(499, 499)] * 4, **watch),
    "alternatives": lambda router, **watch: router.alternatives(**watch),
    "layout": lambda router, **watch: router.layout([[(0, 0), (499, 499)]], **watch),
}


@pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)
def test_a_callback_stops_the_work_by_raising(large, ask):
    calls = []

    def stop(done, total):
        calls.append(threading.current_thread())
        raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        ask(large, progress=stop)
    assert calls == [threading.current_thread()]
    assert large.route((0, 0), (0, 1)).steps == 1


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("size", [1, 4, 300])
def test_a_batch_reports_up_to_its_end(router, threads, size):
    goals, calls = [(5, 8)] * size, []
    for _ in range(20):
        calls.clear()
        router.routes((0, 0), goals, threads=threads, progress=lambda *call: calls.append(call))
        assert calls == sorted(calls)
        assert calls[-1] == (size, size)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_hours_of_work(large, threads):
    # The timer can fire only if the call lets go of the interpreter.
    timer = threading.Timer(0.3, _thread.interrupt_main)
    goals = np.full((500_000, 2), 499)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        large.routes((0, 0), goals, threads=threads)
    timer.join()
    assert large.route((0, 0), (0, 1)).steps == 1


def test_progress_runs_on_through_the_parts_of_a_long_batch(router):
    calls = []
    routes = router.routes((0, 0), [(0, 1), (0, 8)] * 5000, progress=lambda *it: calls.append(it))
    assert [bool(route) for route in routes] == [True, False] * 5000
    assert calls == sorted(calls)
    assert {total for _, total in calls} == {calls[-1][0]} == {10_000}


def interrupt(work):
    timer = threading.Timer(0.05, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        work()
    timer.join()


def test_ctrl_c_while_saving_leaves_the_earlier_file(tmp_path):
    path, router = tmp_path / "field.csv", gt.Router(gt.Grid((3000, 3000)))
    path.write_text("earlier")
    overlay = router.overlay(np.broadcast_to(1 / 3, (3000, 3000)))
    interrupt(lambda: overlay.save(path))
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


def test_a_callback_may_use_and_edit_its_router(router):
    seen = []

    def meddle(done, total):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(router.unblock, (0, 4)).result()
        router.block((5, 4))
        seen.append(router.route((0, 0), (0, 6)).cost)

    routes = router.routes((0, 0), [(0, 6)] * 50, threads=2, progress=meddle)
    assert ({route.cost for route in routes}, set(seen)) == ({18}, {6})


def test_threads_ask_while_others_edit(router):
    def ask(_):
        return {router.route((0, 0), (0, 6)).cost for _ in range(300)}

    def edit(row):
        for _ in range(150):
            router.unblock((0, 4))
            router.block((0, 4))
        router.block((row, 8))

    with ThreadPoolExecutor(6) as pool:
        edits, costs = pool.map(edit, [2, 3]), pool.map(ask, range(4))
        assert set().union(*costs) <= {6, 18}
        assert len(list(edits)) == 2
    assert router.grid.blocked[2:4, 8].all()
    assert router.route((0, 0), (0, 6)).cost == 18
