"""Silhouettes of trees and of what grows under them."""

import numpy as np

from brush import Canvas, Field, Point, Rng, Stencil


def _bough(rng: Rng, stencil: Stencil, root: Point, reach: float, droop: float, depth: float, needle: float) -> None:
    """A limb that sags, lifts at the tip and carries a ragged fringe."""
    t = np.linspace(0, 1, max(3, int(abs(reach) / needle)))
    xs = root[0] + reach * t
    ys = root[1] - abs(reach) * droop * (1.5 * t - 0.85 * t**2.6)
    teeth = np.arange(len(t)) % 2
    hang = depth * (1 - t**1.8) ** 0.8 * np.where(teeth, rng.uniform(0.85, 1.35, len(t)), rng.uniform(0.3, 0.65, len(t)))
    tufts = teeth * (t < 1) * rng.uniform(0, needle * 0.7, len(t))
    lean = np.sign(reach) * 0.35
    stencil.polygon([*zip(xs + lean * tufts * 3, ys + tufts), *zip((xs + lean * hang)[::-1], (ys - hang)[::-1])])


def conifer(rng: Rng, stencil: Stencil, x: float, y: float, height: float, bare: float = 0.1) -> None:
    """A spruce whose lowest boughs start `bare` of the way up. Taller ones get more detail."""
    lean, spread = rng.normal(0, 0.014) * height, rng.uniform(0.2, 0.26) * height * (1 - bare * 0.8)
    stencil.stroke([(x, y - 3 - height * 0.05), (x + lean, y + height)], height * 0.028 + 0.3, 0.2)
    # A solid heart keeps the tree a bold shape rather than lace; the smaller the tree, the more of it is heart.
    heart, hem = spread * float(np.interp(height, (20, 120, 400), (0.75, 0.5, 0.26))), y + height * bare
    stencil.polygon([(x + lean, y + height * 0.95), (x - heart, hem), (x, hem - heart * 0.5), (x + heart, hem)])
    tiers = int(2 + height**0.52)
    gap = (1 - bare) / tiers
    for tier in range(tiers):
        down = ((tier + 0.55) / tiers) ** 1.2
        for side in (-1, 1):
            up = 0.985 - down * (1 - bare) + rng.normal(0, gap * 0.2 * down**0.5)
            root = (x + lean * up, y + height * up)
            reach = side * spread * (0.03 + down**0.85) * rng.uniform(0.62, 1.15) * min(1, 4.3 - 3.6 * down)
            depth, needle = height * gap * (0.6 + 0.75 * down), 0.9 + height / 420
            _bough(rng, stencil, root, reach, rng.uniform(0.35, 0.6) + 0.35 * down, depth, needle)
            # A foreshortened bough fills out the middle of the crown.
            _bough(rng, stencil, root, reach * rng.uniform(0.35, 0.6), 1.7, depth, needle)


def wood(rng: Rng, canvas: Canvas, stencil: Stencil, ground: Field, vigour: Field, height: float, spacing: float) -> None:
    """Plant along `ground`. Trees thin out and shrink as `vigour` falls from 1 to 0, which makes clumps."""
    for place in np.arange(0, canvas.width, spacing):
        x = place + rng.uniform(0, spacing)
        strength = canvas.at(vigour, x)
        if rng.random() < strength * 1.6:
            size = height * (0.4 + 0.6 * strength) * rng.uniform(0.55, 1.1)
            conifer(rng, stencil, x, canvas.at(ground, x) - size * rng.uniform(0.03, 0.14), size)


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
                petals.ellipse(sx + side * radius * rng.uniform(0.4, 1.5), sy + rng.normal(0, 0.7), 0.4 + radius * 0.6, 0.5 + radius * 0.35)
        elif i % 2:
            side = 1 if i % 4 == 1 else -1
            stalks.stroke(_arc(sx - side, sy - 1, height * 0.2, side * 0.7, side * 0.9, 6), 2.2, 0.2)
