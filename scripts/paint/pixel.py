"""Pixel art on a sheet that wraps around in X. Rows count down from the top, and colours are letters."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from brush import BAYER, Field

PALETTE = {
    ".": "000000",  # transparent
    "k": "0a0b1e",  # the night, from darkest to palest
    "a": "121634",
    "b": "1a224a",
    "c": "243362",
    "d": "31497c",
    "e": "456798",
    "f": "6f95b8",
    "g": "b0cdd8",
    "w": "f4f4e0",
    "p": "352747",  # walls and timber
    "q": "553650",
    "r": "8c4450",
    "o": "d9784a",  # lamplight
    "y": "f8b85c",
    "l": "ffe9a0",
    "1": "201402",  # glows, which are added to what lies behind them
    "2": "4c3206",
    "3": "8c6414",
}
INDEX = {letter: index for index, letter in enumerate(PALETTE)}


class Sheet:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.pixels = np.zeros((height, width), np.uint8)
        self.y, self.x = np.indices((height, width))
        self.threshold = BAYER[self.y % 4, self.x % 4]

    def fill(self, where: NDArray[np.bool_], colour: str) -> None:
        self.pixels[where] = INDEX[colour]

    def box(self, x: int, y: int, width: int, height: int, colour: str) -> None:
        self.pixels[max(y, 0) : max(y + height, 0), np.arange(x, x + width) % self.width] = INDEX[colour]

    def dot(self, x: int, y: int, colour: str) -> None:
        self.box(x, y, 1, 1, colour)

    def line(self, x0: int, y0: int, x1: int, y1: int, colour: str, sag: float = 0) -> None:
        for t in np.linspace(0, 1, max(abs(x1 - x0), abs(y1 - y0)) + 1):
            self.dot(round(x0 + (x1 - x0) * t), round(y0 + (y1 - y0) * t + sag * 4 * t * (1 - t)), colour)

    def shade(self, level: Field, colours: str) -> None:
        """Dither a run of colours by `level`, from 0 to 1, with a flat band in the middle of each."""
        step, between = np.divmod(np.clip(level, 0, 1) * (len(colours) - 1), 1)
        chosen = step.astype(int) + (np.round((between * 2 - 0.5) * 4) / 4 > self.threshold)
        picture = np.array([INDEX[colour] for colour in colours], np.uint8)[chosen]
        self.pixels = np.where(picture > 0, picture, self.pixels)

    def stamp(self, x: int, y: int, rows: str) -> None:
        """Draw a picture that is spelt in palette letters, one word for each row."""
        for v, row in enumerate(rows.split()):
            for u, colour in enumerate(row):
                if colour != ".":
                    self.dot(x + u, y + v, colour)

    def save(self, path: Path) -> None:
        image = Image.fromarray(self.pixels)
        image.putpalette(bytes.fromhex("".join(PALETTE.values())))
        image.save(path, optimize=True, transparency=0)


def strip(frames: Sequence[Sheet]) -> Sheet:
    """Lay the frames of an animation side by side."""
    sheet = Sheet(sum(frame.width for frame in frames), frames[0].height)
    sheet.pixels = np.hstack([frame.pixels for frame in frames])
    return sheet
