"""Makes up the rasters, the sites and the robot's map. Run it in this folder; it needs gdalwarp."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter

ROWS, COLS, SIDE = 200, 280, 30
WEST, NORTH, UTM_33N = 500_000, 5_206_000, 32633
WATER, TOWN, FIELD, FOREST, MARSH = range(1, 6)
COLOURS = [
    (0, 0, 0),
    (90, 150, 210),
    (200, 90, 80),
    (235, 225, 160),
    (90, 150, 90),
    (150, 200, 190),
]

rng = np.random.default_rng(7)
row, col = np.indices((ROWS, COLS))


def noise(cells: float) -> NDArray[np.float64]:
    """Smooth bumps of about this width, with a standard deviation of 1."""
    bumps = gaussian_filter(rng.normal(size=(ROWS, COLS)), cells)
    return np.asarray(bumps / bumps.std())


def save_raster(name: str, cells: NDArray[Any], metadata: str = "", **options: Any) -> None:
    tags: list[Any] = [
        (33550, "d", 3, (SIDE, SIDE, 0)),
        (33922, "d", 6, (0, 0, 0, WEST, NORTH, 0)),
        (34735, "H", 12, (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, UTM_33N)),
        (42112, "s", 0, f"<GDALMetadata>{metadata}</GDALMetadata>"),
    ]
    tifffile.imwrite(name, cells, compression="zlib", extratags=tags, metadata=None, **options)


def make_country() -> None:
    from_river = np.abs(row - 140 + 0.12 * col - 16 * np.sin(col / 33))
    upland = 1 - np.exp(-((from_river / 45) ** 1.5))
    ridges = -np.hypot(noise(17), 0.1) * 85 - np.hypot(noise(7), 0.15) * 22 + 1.5 * noise(2)
    heights = 420 + 0.15 * col + 1.1 * from_river + upland * (330 + ridges) + 2 * noise(5)
    # In quarters of a metre, which keeps the file small.
    scale = '<Item name="SCALE" sample="0" role="scale">0.25</Item>'
    save_raster("hills.tif", np.round(4 * heights).astype(np.int16), scale, predictor=True)

    cover = np.where(heights + 80 * noise(6) + 15 * noise(1.5) > 660, FOREST, FIELD)
    cover[from_river + 7 * noise(5) < 5] = MARSH
    for town_row, town_col, radius in [(108, 88, 15), (140, 205, 12), (40, 150, 7)]:
        cover[np.hypot(row - town_row, col - town_col) + 2 * noise(2) < radius] = TOWN
    cover[(from_river < 1.5) | (np.hypot(row - 108, (col - 150) / 2) + noise(4) < 8)] = WATER
    palette = np.zeros((3, 256), np.uint16)
    palette[:, : len(COLOURS)] = 257 * np.transpose(COLOURS)
    save_raster("cover.tif", cover.astype(np.uint8), colormap=palette)
    warp = "gdalwarp -q -overwrite -t_srs EPSG:4326 -te 15.001 46.955 15.109 47.007 -tr 4e-4 4e-4"
    files = "-co COMPRESS=DEFLATE cover.tif cover-degrees.tif"
    subprocess.run(f"{warp} {files}".split(), check=True)

    blocks = np.indices((5, 6)).reshape(2, -1).T
    sites = ((blocks + rng.uniform(0.1, 0.9, (30, 2))) * (ROWS / 5, COLS / 6)).astype(int)
    lines = [f"{WEST + SIDE * c + SIDE // 2},{NORTH - SIDE * r - SIDE // 2}\n" for r, c in sites]
    Path("sites.csv").write_text("x,y\n" + "".join(lines))


def save_ros(name: str, boxes: list[tuple[float, float, float, float]]) -> None:
    """A map of 20 by 12 m, with a wall in each box: left, bottom, right and top."""
    pixels = np.full((240, 400), 254, np.uint8)
    for left, bottom, right, top in np.round(20 * np.array(boxes)).astype(int):
        pixels[bottom:top, left:right] = 0
    Image.fromarray(pixels[::-1]).save(f"{name}.png", optimize=True)
    Path(f"{name}.yaml").write_text(
        f"image: {name}.png\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )


def make_store() -> None:
    walls = [(0, 0, 20, 0.15), (0, 11.85, 20, 12), (0, 0, 0.15, 12), (19.85, 0, 20, 12.0)]
    racks = [(3.5, y, 12.5, y + 1) for y in (2.4, 5.5, 8.6)]
    docks = [(x, 0.0, x + 0.2, 2.2) for x in (15.0, 16.6, 18.2)]
    pallets = [(16.0, 9.6, 17.2, 10.4), (17.8, 9.6, 19.0, 10.4), (7.0, 0.3, 8.2, 1.1)]
    save_ros("store", [*walls, *racks, *docks, *pallets])
    save_ros("store_keepout", [(7.0, 6.5, 9.5, 8.6)])


make_country()
make_store()
