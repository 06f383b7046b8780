"""Makes up the diagram and the circuit board, with their nets. Run it in this folder."""

import json
import math
import random
from collections.abc import Iterable
from pathlib import Path

Box = tuple[int, int, int, int]  # top, left, height, width
Cell = tuple[int, int]


def save_map(name: str, rows: int, cols: int, boxes: Iterable[Box]) -> None:
    lines = [["."] * cols for _ in range(rows)]
    for top, left, height, width in boxes:
        for line in lines[top : top + height]:
            line[left : left + width] = "#" * width
    Path(name).write_text("".join("".join(line) + "\n" for line in lines))


def port(box: Box, side: str, place: int, count: int) -> Cell:
    """The cell beside one side of a box, for one of `count` connectors there."""
    top, left, height, width = box
    if side in "EW":
        return top + (2 * place + 1) * height // (2 * count), left + (width if side == "E" else -1)
    return top + (height if side == "S" else -1), left + (2 * place + 1) * width // (2 * count)


def facing(a: Cell, b: Cell) -> str:
    down, across = b[0] - a[0], b[1] - a[1]
    return "WE"[across > 0] if abs(across) > abs(down) else "NS"[down > 0]


def make_diagram() -> None:
    rng = random.Random(3)
    places = [(row, col) for row in range(5) for col in range(6)]
    boxes = {
        (row, col): (2 + 11 * row + rng.randrange(2), 3 + 14 * col + rng.randrange(3), 4, 6)
        for row, col in places
    }
    pairs: list[tuple[Cell, Cell]] = []
    for a in places + rng.sample(places, 10):
        near = [b for b in places if 0 < math.dist(a, b) < 2.3 and a[0] - b[0] in (-1, 0, 1)]
        pairs.append((a, rng.choice([b for b in near if {(a, b), (b, a)}.isdisjoint(pairs)])))

    lines = ["net,row,col,heading"]
    for name, pair in enumerate(pairs, 1):
        for a, b in (pair, pair[::-1]):
            # Along a side, the ports are in the order of the boxes that they lead to.
            side = facing(a, b)
            others = [c for c in places if {(a, c), (c, a)} & {*pairs} and facing(a, c) == side]
            others.sort(key=lambda c: c if side in "EW" else c[::-1])
            row, col = port(boxes[a], side, others.index(b), len(others))
            lines.append(f"{name},{row},{col},{facing(*pair)}")
    save_map("diagram.txt", 53, 84, boxes.values())
    Path("diagram-connectors.csv").write_text("\n".join(lines) + "\n")


def make_board() -> None:
    """The parts lie on the top side, and a pin is a cell beside one."""
    parts = {
        "mcu": ((9, 17, 13, 6), "RST TX RX VCC GND LED", "SCL SDA SCK MISO MOSI CS"),
        "header": ((6, 1, 15, 2), "", "VCC RX TX RST SDA SCL GND"),
        "sensor": ((3, 33, 5, 4), "SDA SCL", "VCC GND"),
        "flash": ((19, 33, 7, 4), "CS MISO GND", "VCC SCK MOSI"),
        "lamp": ((26, 8, 3, 2), "GND", "LED"),
    }
    nets: dict[str, list[tuple[int, int, int, str]]] = {}
    for (top, left, _, width), west, east in parts.values():
        for col, names, ways in [(left - 1, west, "WE"), (left + width, east, "EW")]:
            for place, name in enumerate(names.split()):
                # A net leaves the part at its first pin, and enters one at each of the others.
                heading = ways[name in nets]
                nets.setdefault(name, []).append((1, top + 1 + 2 * place, col, heading))
    holes = [(row, col, 2, 2) for row in (1, 29) for col in (1, 41)]
    save_map("pcb-bottom.txt", 32, 44, holes)
    save_map("pcb-top.txt", 32, 44, holes + [box for box, _, _ in parts.values()])
    lines = [json.dumps({"name": name, "ends": ends}) + "\n" for name, ends in nets.items()]
    Path("pcb-nets.jsonl").write_text("".join(lines))


make_diagram()
make_board()
