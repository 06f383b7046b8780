"""Maps from files, results to files and to notebooks, and the command."""

import json
import pickle
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import gridturn as gt

COMMAND = Path(sysconfig.get_path("scripts"), "gridturn")


def command(*args):
    return subprocess.run([COMMAND, *args], capture_output=True, text=True)


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "map.txt").write_text(text)
        return gt.load(tmp_path / "map.txt", **options)

    return load


def test_load_keeps_every_layer(load):
    grid = load("S.#\n+>G\n")
    assert (grid.starts, grid.goals, grid.weights, grid.georef) == ([(0, 0)], [(1, 2)], None, None)
    layers = [grid.blocked, grid.no_turn, grid.one_way["E"]]
    assert [np.argwhere(layer).tolist() for layer in layers] == [[[0, 2]], [[1, 0]], [[1, 1]]]


def test_load_options(load):
    grid = load("9\n5;-1\n7;3\n", cells="weights", nodata=[-1, 7], skip_lines=1, separator=";")
    assert grid == gt.Grid(weights=[[5, np.inf], [np.inf, 3]])
    for legend in ["0=wall,other=2", {0: "wall", "other": 2}]:
        assert load("0 1\n1 1\n", legend=legend) == gt.Grid(weights=[[np.inf, 2], [2, 2]])
    with pytest.raises(ValueError, match="not a map format"):
        load("..", format="jpeg")
    with pytest.raises(MemoryError, match="max_memory="):
        load("." * 1000, max_memory=10)
    with pytest.raises(FileNotFoundError, match=r"missing\.map"):
        gt.load("missing.map")


def test_the_readers_advice_names_keywords(load):
    with pytest.raises(ValueError, match=r"line 2: .*cells='weights'.*nodata=7.*legend='7=open'"):
        load("0 0 0\n0 7 0\n0 0 0\n")
    with pytest.warns(gt.MapWarning, match="separator='space'") as caught:
        assert load("12\n34\n", cells="weights").shape == (2, 2)
    assert caught[0].filename == __file__


def test_a_footer_a_band_and_a_tile_layer(load, tmp_path):
    assert load("C#\n.C\n1 2 3\n", skip_footer=1, legend={"C": "end"}).goals == [(1, 1)]
    with pytest.raises(ValueError, match="skip_footer=1"):
        load(".#\n..\n...\n")
    np.save(tmp_path / "bands.npy", [[[0, 1]], [[1, 0]]])
    assert gt.load(tmp_path / "bands.npy", band=2).blocked.tolist() == [[True, False]]
    solid = {"id": 1, "properties": [{"name": "solid", "value": True}]}
    layers = [{"name": "Floor", "data": [1, 1]}, {"name": "Bob's", "data": [1, 2]}]
    level = {"width": 2, "height": 1, "layers": layers}
    text = json.dumps(level | {"tilesets": [{"firstgid": 1, "tiles": [solid]}]})
    with pytest.raises(ValueError, match=r"tile_layer='Bob\\'s'"):
        load(text)
    assert load(text, tile_layer="Bob's", wall_property="solid").blocked.tolist() == [[False, True]]


def test_world_coordinates(checkout):
    grid = gt.load("examples/maps/valley.asc")
    assert (grid.georef, grid.cell_size) == (gt.Georef((-40, 10, 0, 160, 0, -10)), 10)
    assert grid.to_cell(*grid.to_world((5, 7))) == (5, 7)
    assert grid.to_world([(0, 0), (5, 7)]).tolist() == [[-35, 155], [35, 105]]
    with pytest.raises(ValueError, match=r"off the map.*; the order is X,Y"):
        grid.to_cell(155, -35)
    with pytest.raises(ValueError, match="no coordinates"):
        gt.Grid((2, 2)).to_world((0, 0))


def test_a_saved_field_keeps_its_place_and_its_walls(router, tmp_path):
    place = gt.Georef((500, 30, 0, 900, 0, -30), epsg=32618)
    router = gt.Router(gt.Grid(blocked=router.grid.blocked, georef=place))
    field = router.field(dtype="uint8")
    router.overlay(field).save(tmp_path / "field.tif")
    saved = gt.load(tmp_path / "field.tif")
    assert saved.georef == place
    assert np.array_equal(np.where(saved.blocked, 255, saved.weights), field)


def test_a_real_geotiff_keeps_its_reference_system_through_a_pickle(shared, tmp_path):
    grid = gt.load(shared / "data/rasters/nlcd_2016_frederick_md.tif", legend={"other": 1})
    router = pickle.loads(pickle.dumps(gt.Router(grid)))
    router.overlay(router.field()).save(tmp_path / "field.tif")
    assert vars(gt.load(tmp_path / "field.tif").georef) == vars(grid.georef)


def test_overlay_tells_the_axes(router, tmp_path):
    for field in [router.field(by_heading=True), router.fields(), router.fields(by_heading=True)]:
        router.overlay(field).save(tmp_path / "field.npy")
        assert np.array_equal(np.load(tmp_path / "field.npy"), field)
    square = gt.Router(gt.Grid((4, 4)))
    for by_heading in [False, True]:
        square.overlay(np.zeros((4, 4, 4)), by_heading=by_heading).save(tmp_path / "field.json")
        assert ("headings" in json.loads((tmp_path / "field.json").read_text())) == by_heading
    with pytest.raises(ValueError, match="not a field of this router"):
        router.overlay(router.field().T)
    with pytest.raises(ValueError, match="0 or more"):
        router.overlay(np.full((6, 9), np.nan))


def test_pictures(router, tmp_path):
    results = [router.route(), router.corridor(), router.check([(0, 3), (0, 4)])]
    pictures = set()
    for thing in [router.grid, router.overlay(router.field()), *results]:
        assert ElementTree.fromstring(thing._repr_svg_()).tag.endswith("svg")
        thing.save(tmp_path / "picture.png")
        pictures.add((tmp_path / "picture.png").read_bytes())
    assert [picture[:4] for picture in pictures] == [b"\x89PNG"] * 5


def test_save_refusals(checkout):
    router = gt.Router(gt.load("examples/maps/valley.asc"))
    router.block((1, 1))
    with pytest.raises(ValueError, match=r"valley\.asc"):
        router.corridor().save("examples/maps/valley.asc")
    with pytest.raises(ValueError, match="png"):
        router.route().save("route.docx")
    with pytest.raises(OSError, match="missing"):
        router.route().save("missing/route.png")


def test_the_command_agrees_with_the_package(checkout):
    yard = "examples/maps/yard.txt"
    gt.Router(gt.load(yard), preset="robot").route((0, 0, "S"), via=(2, 2)).save("route.json")
    ran = command("route", yard, "--preset=robot", "--from=0,0,S", "--via=2,2", "--json")
    assert (ran.returncode, ran.stdout) == (0, Path("route.json").read_text())
    assert command("route", yard, "--to=0,4").returncode == 1
    assert command("route", "missing.txt").returncode == 2
    assert command("--version").stdout.split() == ["gridturn", gt.__version__]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_ends_the_command():
    with subprocess.Popen([COMMAND, "route", "-"], stdin=subprocess.PIPE) as process:
        # More than a pipe holds, so the command has begun to read once this returns.
        process.stdin.write(b"...\n" * 100_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def test_the_command_starts_without_numpy():
    code = "import sys, gridturn.__main__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
