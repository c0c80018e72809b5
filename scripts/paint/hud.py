"""The demo's HUD: a title and a compass, lettered in strokes."""

import numpy as np

from brush import Canvas, Point, Rng, Stencil, rgb

INK = "#fff1dc"

_BOWL: list[Point] = [(0.3 + 0.28 * np.sin(t), 0.72 + 0.28 * np.cos(t)) for t in np.linspace(0, np.pi, 9)]
_CUP: list[Point] = [(0.34 - 0.34 * np.cos(t), 0.34 - 0.34 * np.sin(t)) for t in np.linspace(0, np.pi, 11)]
# Each letter is a few polylines, one unit tall.
LETTERS: dict[str, list[list[Point]]] = {
    "A": [[(0, 0), (0.41, 1), (0.82, 0)], [(0.13, 0.3), (0.69, 0.3)]],
    "E": [[(0.54, 1), (0, 1), (0, 0), (0.54, 0)], [(0, 0.52), (0.46, 0.52)]],
    "I": [[(0, 0), (0, 1)]],
    "L": [[(0, 1), (0, 0), (0.52, 0)]],
    "M": [[(0, 0), (0, 1), (0.44, 0.3), (0.88, 1), (0.88, 0)]],
    "N": [[(0, 0), (0, 1), (0.7, 0), (0.7, 1)]],
    "P": [[(0, 0), (0, 1), *_BOWL, (0, 0.44)]],
    "T": [[(0, 1), (0.7, 1)], [(0.35, 1), (0.35, 0)]],
    "U": [[(0, 1), *_CUP, (0.68, 1)]],
}


def _line(stencil: Stencil, points: list[Point], width: float) -> None:
    for a, b in zip(points, points[1:]):
        if not np.allclose(a, b):
            stencil.stroke([a, b], width)
    for x, y in points:
        stencil.ellipse(x, y, width / 2, width / 2)


def _ring(stencil: Stencil, x: float, y: float, radius: float, width: float) -> None:
    stencil.ellipse(x, y, radius, radius)
    stencil.ellipse(x, y, radius - width, radius - width, ink=0)


def _letter(stencil: Stencil, text: str, x: float, y: float, size: float) -> None:
    for letter in text:
        for line in LETTERS[letter]:
            _line(stencil, [(x + u * size, y + v * size) for u, v in line], size / 8.5)
        kern = -0.2 if letter == "L" else 0  # its open side already reads as space
        x += size * (max(u for line in LETTERS[letter] for u, _ in line) + 0.56 + kern)


def title(_: Rng) -> Canvas:
    canvas = Canvas(224, 0, 44)
    stencil = Stencil(canvas)
    _ring(stencil, 22, 22, 20, 1.5)
    _line(stencil, [(8, 19), (18, 31), (24, 23.5), (28, 27.5), (36, 19)], 1.5)
    _line(stencil, [(10, 14.5), (16, 18), (25, 13.5), (33, 15.5)], 1.5)
    _line(stencil, [(16, 9), (28, 9)], 1.5)
    _letter(stencil, "MULTIPLANE", 56, 15, 14)
    canvas.paint(stencil.mask(), rgb(INK))
    return canvas


def compass(_: Rng) -> Canvas:
    canvas = Canvas(56, 0, 72)
    light, dim, x, y = Stencil(canvas), Stencil(canvas), 28, 28
    _ring(dim, x, y, 20, 1)
    for point in range(8):
        u, v = np.sin(point * np.pi / 4), np.cos(point * np.pi / 4)
        reach, waist = (14, 3) if point % 2 else (27, 4)
        for stencil, side in ((light, waist), (dim, -waist)):
            if stencil is dim or point % 2 == 0:
                stencil.polygon(
                    [(x, y), (x + u * reach, y + v * reach), (x + u * waist + v * side, y + v * waist - u * side)]
                )
    _letter(light, "N", x - 3.2, 60, 9)
    canvas.paint(np.maximum(light.mask(), dim.mask() * 0.5), rgb(INK))
    return canvas
