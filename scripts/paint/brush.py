"""A canvas that wraps around in X, and the noise, colours and shapes that go on it.

Everything here is periodic, so whatever is painted with it is seamless by construction.
Coordinates are design points with Y up, as in a scene.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Field = NDArray[np.floating]
Point = tuple[float, float]
Rng = np.random.Generator

DENSITY = 1.5  # pixels a point: one for one in a 1080p window
SUPERSAMPLE = 4
BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16


def rgb(code: str) -> Field:
    return np.array(list(bytes.fromhex(code[1:])), np.float32) / 255


def ramp(value: Field, stops: dict[float, str]) -> Field:
    """Look `value` up in a gradient whose stops are in rising order."""
    colours = np.array([rgb(code) for code in stops.values()])
    channels = [np.interp(value, list(stops), channel) for channel in colours.T]
    return np.stack(channels, -1).astype(np.float32)


def mix(a: Field, b: Field, amount: Field) -> Field:
    return a + (b - a) * amount[..., None]


def smoothstep(start: float, end: float, value: Field) -> Field:
    t = np.clip((value - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def _low_pass(shape: tuple[int, ...], across: float, down: float) -> Field:
    fy, fx = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])[None]
    return np.exp(-2 * np.pi**2 * ((fx * across) ** 2 + (fy * down) ** 2)).astype(np.float32)


def blur(field: Field, across: float, down: float) -> Field:
    """A Gaussian blur, in samples, that wraps on both axes."""
    return np.fft.irfft2(np.fft.rfft2(field) * _low_pass(field.shape, across, down), field.shape)


def noise(rng: Rng, shape: tuple[int, ...], across: float, down: float, octaves: int = 1, gain: float = 0.5) -> Field:
    """Periodic fractal noise of unit deviation, with features of about the given size in samples."""
    spectrum = np.zeros((shape[0], shape[1] // 2 + 1), np.float32)
    for octave in range(octaves):
        band = _low_pass(shape, across / 2 ** (octave + 2), down / 2 ** (octave + 2))
        spectrum += band * gain**octave / np.sqrt((band**2).sum())
    spectrum[0, 0] = 0
    field = np.fft.irfft2(np.fft.rfft2(rng.standard_normal(shape, np.float32)) * spectrum, shape)
    return field / field.std()


def sample(field: Field, rows: Field, columns: Field) -> Field:
    """Read between samples, wrapping across and clamping down."""
    height, width = field.shape
    rows = np.clip(rows, 0, height - 1.001)
    r, c = rows.astype(np.int32), np.floor(columns).astype(np.int32)
    v, u = (rows - r).astype(np.float32), (columns - c).astype(np.float32)
    left, right = c % width, (c + 1) % width
    upper = field[r, left] * (1 - u) + field[r, right] * u
    lower = field[r + 1, left] * (1 - u) + field[r + 1, right] * u
    return upper * (1 - v) + lower * v


def rim(mask: Field, across: int, down: int) -> Field:
    """The edge of a shape that faces the sun, which is up and to the left."""
    behind = np.roll(np.pad(mask, ((down, 0), (0, 0)))[: len(mask)], across, 1)
    return np.clip(mask - behind, 0, 1)


def spline(points: Sequence[Point], rounds: int = 3) -> list[Point]:
    """Round off a closed outline by cutting its corners. A doubled point stays sharp."""
    p = np.array(points, float)
    for _ in range(rounds):
        q = np.roll(p, -1, 0)
        p = np.stack([0.75 * p + 0.25 * q, 0.25 * p + 0.75 * q], 1).reshape(-1, 2)
    return [(x, y) for x, y in p]


class Canvas:
    """The band of a layer between two heights, in premultiplied colour."""

    def __init__(self, width: int, bottom: int, top: int) -> None:
        self.width, self.bottom, self.top = width, bottom, top
        self.shape = (round((top - bottom) * DENSITY), round(width * DENSITY))
        self.x = (np.arange(self.shape[1], dtype=np.float32)[None] + 0.5) / DENSITY
        self.y = top - (np.arange(self.shape[0], dtype=np.float32)[:, None] + 0.5) / DENSITY
        self.colour = np.zeros((*self.shape, 3), np.float32)
        self.alpha = np.zeros(self.shape, np.float32)

    def paint(self, mask: Field, colour: Field) -> None:
        mask = np.clip(mask, 0, 1).astype(np.float32)
        self.colour += (colour - self.colour) * mask[..., None]
        self.alpha += (1 - self.alpha) * mask

    def glaze(self, mask: Field, colour: Field) -> None:
        """Tint what is already there, leaving its outline alone."""
        self.colour += (colour * self.alpha[..., None] - self.colour) * np.clip(mask, 0, 1)[..., None]

    def noise(self, rng: Rng, across: float, down: float, octaves: int = 1, gain: float = 0.5) -> Field:
        return noise(rng, self.shape, across * DENSITY, down * DENSITY, octaves, gain)

    def wave(self, rng: Rng, length: float, octaves: int = 1, gain: float = 0.5) -> Field:
        """Noise with one value for each column."""
        return noise(rng, (1, self.shape[1]), length * DENSITY, 1, octaves, gain)

    def profile(self, knots: dict[float, float], softness: float) -> Field:
        """A smooth line through heights given at a few places."""
        line = np.interp(self.x, list(knots), list(knots.values()), period=self.width)
        return blur(line, softness * DENSITY, 0).astype(np.float32)

    def at(self, line: Field, x: float) -> float:
        return float(line[0, int(x * DENSITY) % self.shape[1]])

    def below(self, line: Field) -> Field:
        return np.clip((line - self.y) * DENSITY + 0.5, 0, 1)

    def trim(self) -> None:
        """Drop empty rows, two points (three whole pixels) at a time, and keep a clear margin for filtering."""
        used = np.flatnonzero(self.alpha.max(1) > 0.5 / 255)
        above, under = (max(int(rows) - 1, 0) // 3 for rows in (used[0], len(self.alpha) - 1 - used[-1]))
        kept = slice(3 * above, len(self.alpha) - 3 * under)
        self.colour, self.alpha, self.y = self.colour[kept], self.alpha[kept], self.y[kept]
        self.top, self.bottom, self.shape = self.top - 2 * above, self.bottom + 2 * under, self.alpha.shape

    def save(self, path: Path) -> None:
        straight = self.colour / np.maximum(self.alpha, 1e-6)[..., None]
        # An ordered dither hides banding and, unlike a random one, still compresses.
        rows, columns = np.indices(self.shape)
        threshold = BAYER[rows % 4, columns % 4, None]
        pixels = np.clip(np.dstack([straight, self.alpha]) * 255 + threshold, 0, 255).astype(np.uint8)
        pixels[self.alpha > 0.998, 3] = 255
        pixels[pixels[..., 3] == 0] = 0
        Image.fromarray(pixels).save(path, optimize=True)


class Stencil:
    """Antialiased shapes. One that leaves the canvas at one side comes back in at the other."""

    def __init__(self, canvas: Canvas) -> None:
        self.top = canvas.top
        self.image = Image.new("L", (canvas.shape[1] * SUPERSAMPLE, canvas.shape[0] * SUPERSAMPLE))
        self.draw = ImageDraw.Draw(self.image)

    def polygon(self, points: Sequence[Point], ink: int = 255) -> None:
        scale, period = DENSITY * SUPERSAMPLE, self.image.width
        pixels = [(round(x * scale), round((self.top - y) * scale)) for x, y in points]
        xs = [x for x, _ in pixels]
        for lap in range(min(xs) // period, max(xs) // period + 1):
            self.draw.polygon([(x - lap * period, y) for x, y in pixels], ink)

    def box(self, left: float, bottom: float, right: float, top: float) -> None:
        self.polygon([(left, bottom), (right, bottom), (right, top), (left, top)])

    def ellipse(self, x: float, y: float, rx: float, ry: float, ink: int = 255) -> None:
        turn = np.linspace(0, 2 * np.pi, 16 + int(2 * rx), endpoint=False)
        self.polygon(list(zip(x + rx * np.cos(turn), y + ry * np.sin(turn))), ink)

    def stroke(self, points: Sequence[Point], start: float, end: float | None = None) -> None:
        """A line whose width tapers from `start` to `end`."""
        p = np.array(points, float)
        normal = np.gradient(p, axis=0)[:, ::-1] * (1, -1)
        normal /= np.linalg.norm(normal, axis=1, keepdims=True)
        normal *= np.linspace(start, start if end is None else end, len(p))[:, None] / 2
        self.polygon([(x, y) for x, y in (*(p + normal), *(p - normal)[::-1])])

    def mask(self) -> Field:
        # Five levels of cover are enough for a smooth edge, and they compress far better than seventeen.
        return np.round(np.asarray(self.image.reduce(SUPERSAMPLE), np.float32) / 255 * 4) / 4
