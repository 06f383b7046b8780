"""What a picture shows of the router that gave the result."""

import pickle
from xml.etree import ElementTree

import gridturn as gt


def words(thing):
    texts = ElementTree.fromstring(thing._repr_svg_()).iter("{http://www.w3.org/2000/svg}text")
    return {text.text for text in texts}


def test_closed_cells_and_ends_of_a_field(tmp_path):
    router = gt.Router(gt.Grid(blocked=[[0, 0, 0, 1, 0, 0, 0]]), clearance=1)
    overlay = router.overlay(router.field(to=(0, 0)))
    for thing in [overlay, pickle.loads(pickle.dumps(overlay))]:
        assert {"wall", "too near a wall", "out of reach", "cost 0"} <= words(thing)
    overlay.save(tmp_path / "field.SVG")
    assert (tmp_path / "field.SVG").read_text(encoding="utf-8") == overlay._repr_svg_()
    assert "too near a wall" in words(router)
    assert "too near a wall" not in words(router.grid)


def test_the_best_route_of_a_corridor():
    router = gt.Router(gt.Grid((3, 3)))
    corridor = router.corridor((0, 0), (0, 2), within=2)
    assert "best route" in words(corridor)
    router.block((0, 1))
    assert "best route" not in words(corridor)


def test_a_ros_map_is_in_metres(tmp_path):
    (tmp_path / "room.pgm").write_text("P2 2 1 255 0 254")
    (tmp_path / "room.yaml").write_text(
        "image: room.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    assert "0.1 m" in words(gt.Router(gt.load(tmp_path / "room.yaml")))
