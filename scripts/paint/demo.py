"""Paint the images of scenes/demo.ron into assets/demo/.

    python3 scripts/paint/demo.py [NAME...]

Needs numpy and Pillow. It prints the `size` and the height of the lower edge of each image,
which the scene must match.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

import air
import hud
import land
from brush import Canvas, Rng

OUT = Path(__file__).resolve().parents[2] / "assets" / "demo"

# Each image has its own seed, so that repainting one leaves the others as they are.
IMAGES: dict[str, tuple[Callable[[Rng], Canvas], int]] = {
    "sky": (air.sky, 0),
    "sun": (air.sun, 0),
    "clouds": (air.clouds, 1),
    "peaks": (land.peaks, 14),
    "ridges": (land.ridges, 3),
    "mist": (air.mist, 4),
    "hills": (land.hills, 5),
    "lake": (land.lake, 6),
    "forest": (land.forest, 7),
    "foreground": (land.foreground, 8),
    "title": (hud.title, 0),
    "compass": (hud.compass, 0),
}


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in IMAGES]:
        sys.exit(f"no image named {', '.join(unknown)}; choose from {', '.join(IMAGES)}")
    OUT.mkdir(parents=True, exist_ok=True)
    for name in names or IMAGES:
        painter, seed = IMAGES[name]
        canvas = painter(np.random.default_rng(seed))
        canvas.trim()
        canvas.save(OUT / f"{name}.png")
        print(f"{name}: size ({canvas.width}, {canvas.top - canvas.bottom}), from y = {canvas.bottom}")


if __name__ == "__main__":
    main(sys.argv[1:])
