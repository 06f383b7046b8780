"""The rows of the benchmark table that are measured from Python."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

import flat
import slopes
import volume


def main() -> None:
    sections: dict[str, Callable[[], None]] = {
        "robot": lambda: flat.robot_fields(arguments.folder),
        "raster": flat.raster_field,
        "pipeline": flat.pipeline_route,
        "exact": flat.exact_count,
        "volume": volume.field,
        "walk": slopes.walk,
        "road": slopes.road,
    }
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="where to look for maps")
    parser.add_argument("sections", nargs="+", choices=sections)
    arguments = parser.parse_args()
    for name in arguments.sections:
        sections[name]()


if __name__ == "__main__":
    main()
