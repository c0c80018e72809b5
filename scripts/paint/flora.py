"""Silhouettes of trees and of what grows under them."""

import numpy as np

from brush import Canvas, Field, Point, Rng, Stencil


def _bough(rng: Rng, stencil: Stencil, root: Point, reach: float, droop: float, depth: float, needle: float) -> None:
    """A limb that sags, lifts at the tip and carries a ragged fringe."""
    t = np.linspace(0, 1, max(3, int(abs(reach) / needle)))
    xs = root[0] + reach * t
    ys = root[1] - abs(reach) * droop * (1.5 * t - 0.85 * t**2.6)
    teeth = np.arange(len(t)) % 2
    hang = (
        depth * (1 - t**1.8) ** 0.8 * np.where(teeth, rng.uniform(0.85, 1.35, len(t)), rng.uniform(0.3, 0.65, len(t)))
    )
    tufts = teeth * (t < 1) * rng.uniform(0, needle * 0.7, len(t))
    lean = np.sign(reach) * 0.35
    stencil.polygon([*zip(xs + lean * tufts * 3, ys + tufts), *zip((xs + lean * hang)[::-1], (ys - hang)[::-1])])


def _skirt(rng: Rng, stencil: Stencil, x: float, y: float, spread: float, drop: float) -> None:
    """A whole tier of boughs as one bold shape, with swept tips and a toothed hem."""
    left, right = spread * rng.uniform(0.72, 1.15, 2)
    low_left, low_right = y - drop * rng.uniform(0.85, 1.15, 2)
    teeth = 3 + 2 * int(spread / 3.5)
    hem = [
        (
            x + right - (left + right) * t,
            low_right
            + (low_left - low_right) * t
            + drop * (rng.uniform(0.02, 0.12) if i % 2 == 0 else -rng.uniform(0.06, 0.2)),
        )
        for i, t in enumerate(np.linspace(0, 1, teeth + 2)[1:-1])
    ]
    waist = y - drop * 0.64
    stencil.polygon(
        [
            (x, y),
            (x + right * 0.42, waist),
            (x + right, low_right),
            *hem,
            (x - left, low_left),
            (x - left * 0.42, waist),
        ]
    )


def conifer(
    rng: Rng, stencil: Stencil, x: float, y: float, height: float, bare: float = 0.1, near: bool = False
) -> None:
    """A spruce whose crown starts `bare` of the way up. Only a `near` one shows single boughs."""
    lean, spread = rng.normal(0, 0.014) * height, rng.uniform(0.2, 0.27) * height * (1 - bare * 0.7)
    stencil.stroke([(x, y - 3 - height * 0.05), (x + lean, y + height)], height * 0.028 + 0.3, 0.2)
    tiers = int(2 + height**0.57) if near else int(2 + height**0.5)
    gap = (1 - bare) / tiers
    for tier in range(tiers):
        down = ((tier + 0.7) / tiers) ** 1.15
        up, width = 0.985 - down * (1 - bare), spread * (0.02 + down**0.9) * min(1, 3.7 - 3 * down)
        if not near:
            drop = height * min(gap * 2.3, 1 - up)
            _skirt(rng, stencil, x + lean * up, y + height * up + drop, width, drop)
            continue
        depth, needle = height * gap * (0.4 + 0.9 * down**0.6), 0.9 + height / 520
        for side in (-1, 1):
            # Foreshortened boughs, which point at the viewer, fill out the middle of the crown.
            for reach, droop in (
                (rng.uniform(0.68, 1.15), 0.3 + 0.4 * down),
                (rng.uniform(0.45, 0.7), 0.95),
                (0.3, 1.9),
            ):
                root = (x + lean * up, y + height * (up + rng.normal(0, gap * 0.22 * down**0.5)))
                _bough(rng, stencil, root, side * width * reach, droop * rng.uniform(0.8, 1.25), depth, needle)


def wood(
    rng: Rng, canvas: Canvas, stencil: Stencil, ground: Field, vigour: Field, height: float, spacing: float
) -> None:
    """Plant along `ground`. Trees thin out and shrink as `vigour` falls from 1 to 0, which makes clumps."""
    for place in np.arange(0, canvas.width, spacing):
        x = place + rng.uniform(0, spacing)
        strength = canvas.at(vigour, x)
        if rng.random() < strength * 1.6:
            size = height * (0.4 + 0.6 * strength) * rng.uniform(0.55, 1.1)
            conifer(rng, stencil, x, canvas.at(ground, x) - size * rng.uniform(0.14, 0.22), size)


def _arc(x: float, y: float, length: float, heading: float, curl: float, steps: int) -> list[Point]:
    """A stem that leaves the ground `heading` radians from upright and bends more towards its tip."""
    angle = heading + curl * np.linspace(0, 1, steps) ** 1.5
    return list(zip(x + np.cumsum(np.sin(angle)) * length / steps, y + np.cumsum(np.cos(angle)) * length / steps))


def grass(rng: Rng, stencil: Stencil, x: float, y: float, height: float) -> None:
    for _ in range(rng.integers(4, 9)):
        heading = rng.normal(0.08, 0.28)
        blade = _arc(x + rng.normal(0, 2), y - 5, 4 + height * rng.uniform(0.4, 1), heading, heading * 2.2, 7)
        stencil.stroke(blade, 0.7 + height / 28, 0.1)


def fern(rng: Rng, stencil: Stencil, x: float, y: float, size: float) -> None:
    for heading in np.linspace(-0.75, 0.75, 6) + rng.normal(0, 0.09, 6):
        stem = _arc(x, y - 4, size * rng.uniform(0.7, 1.1), heading, np.sign(heading) * rng.uniform(0.8, 1.4), 20)
        stencil.stroke(stem, 1.4, 0.4)
        for i in range(4, len(stem)):
            (ax, ay), (bx, by) = stem[i - 1], stem[i]
            width = 3.1 * np.sin(np.pi * (i / 20.5) ** 0.9)
            for side in (-width, width):
                tip = (bx + (bx - ax) * 0.6 - (by - ay) * side, by + (by - ay) * 0.6 + (bx - ax) * side)
                stencil.polygon([(ax, ay), tip, (bx, by)])


def fireweed(rng: Rng, stalks: Stencil, petals: Stencil, x: float, y: float, height: float) -> None:
    stem = _arc(x, y - 4, height, rng.normal(0, 0.1), rng.normal(0.1, 0.2), 26)
    stalks.stroke(stem, 1.4, 0.5)
    for i, (sx, sy) in enumerate(stem):
        if i >= 15:
            radius = (27 - i) / 12 * height / 34
            for side in (-1, 1):
                petals.ellipse(
                    sx + side * radius * rng.uniform(0.4, 1.5),
                    sy + rng.normal(0, 0.7),
                    0.4 + radius * 0.6,
                    0.5 + radius * 0.35,
                )
        elif i % 2:
            side = 1 if i % 4 == 1 else -1
            stalks.stroke(_arc(sx - side, sy - 1, height * 0.2, side * 0.7, side * 0.9, 6), 2.2, 0.2)
