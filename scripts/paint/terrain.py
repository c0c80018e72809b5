"""Mountains, modelled as a height map and lit, so that faces and shadows agree with the ridges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from brush import DENSITY, Canvas, Field, Point, Rng, blur, noise, sample, smoothstep

DEPTH = 380  # points from the front of a range to its back
SLOPE = 0.95
TILT = 0.26  # how far ground rises in the picture for each point that it recedes
SUN_RISE = 0.3  # the tangent of the sun's elevation


@dataclass
class Relief:
    """What each pixel of a canvas sees of a range."""

    cover: Field
    light: Field
    sky: Field
    snow: Field


def _ridge(rng: Rng, land: Field, start: tuple[float, float, float], heading: float, fall: float, order: int) -> None:
    """Walk a crest downhill, raising a tent under each step and sending spurs off to the sides."""
    x, z, h = start
    side = rng.choice([-1, 1])
    while h > 18 and 0 < z < DEPTH:
        step, turn = rng.uniform(12, 26), heading + rng.normal(0, 0.5)
        # A crest drops steeply from its summit and eases into a saddle.
        drop = (
            fall * (0.45 + 1.1 * (h / start[2]) ** 2) * rng.uniform(-0.1, 2.1)
            if order == 0
            else fall * rng.uniform(0.4, 1.6)
        )
        dx, dz, dh = step * np.cos(turn), step * np.sin(turn), -step * drop
        reach = h / SLOPE + step if order == 0 else min(h / SLOPE, 50) + step
        rows = np.arange(max(0, int((z - reach) * DENSITY)), min(len(land), int((z + reach) * DENSITY)))
        columns = np.arange(int((x - reach) * DENSITY), int((x + reach) * DENSITY))
        u, v = (columns[None] / DENSITY - x).astype("f"), (rows[:, None] / DENSITY - z).astype("f")
        t = np.clip((u * float(dx) + v * float(dz)) / step**2, 0, 1)
        away = np.hypot(u - t * float(dx), v - t * float(dz))
        # Spurs steepen away from their crest, so they sink into the mountain within their reach.
        tent = h + t * float(dh) - away * (SLOPE * 1.15 + (0.012 * away if order else 0))
        window = np.ix_(rows, columns % land.shape[1])
        land[window] = np.maximum(land[window], tent)
        x, z, h = x + dx, z + dz, h + dh
        if order < 2 and rng.random() < (0.5, 0.3)[order]:
            side = -side
            _ridge(rng, land, (x, z, h - 2), heading + side * rng.uniform(0.7, 1.2), min(fall * 1.3, 0.8), order + 1)


def _land(rng: Rng, width: int, summits: Sequence[Point], pitch: float) -> Field:
    land = np.zeros((round(DEPTH * DENSITY), width), np.float32)
    for x, height in summits:
        summit = (x, DEPTH * rng.uniform(0.66, 0.8), height)
        for heading, fall in ((0, pitch), (np.pi, pitch), (-np.pi / 2, 0.6)):
            _ridge(rng, land, summit, heading + rng.normal(0, 0.22), fall, 0)
    rows, columns = np.indices(land.shape, np.float32)
    land = sample(land, *(axis + 1.7 * noise(rng, land.shape, 50, 34, 4, 0.45) for axis in (rows, columns)))
    return land - 2 * np.abs(noise(rng, land.shape, 60, 50, 3, 0.35))


def _sunlit(land: Field) -> Field:
    """Cast shadows from the left. The map is laid out twice so that they cross the joint."""
    width = land.shape[1]
    lifted = np.tile(land, 2) + np.arange(2 * width, dtype=np.float32) / DENSITY * SUN_RISE
    return smoothstep(2.5, 0, (np.maximum.accumulate(lifted, 1) - lifted)[:, width:])


def mountains(rng: Rng, canvas: Canvas, base: float, summits: Sequence[Point], pitch: float) -> Relief:
    """See a range from the front. Each summit is an x and a height above `base`; crests fall from it at `pitch`."""
    land = _land(rng, canvas.shape[1], summits, pitch)
    east = (np.roll(land, -1, 1) - np.roll(land, 1, 1)) * DENSITY / 2
    north = np.gradient(land, axis=0) * DENSITY
    length = np.sqrt(1 + east**2 + north**2)
    light = np.clip((east * 0.92 - north * 0.12 + SUN_RISE * 0.6) / length, 0, 1) * _sunlit(land)
    sky = (0.6 + 0.45 * east) / length
    # Snow lingers in gullies and slides off the steepest rock.
    hollow = blur(land, 7, 7) - land
    snow = land + 20 * hollow - 58 * (length - 1.5) + 7 * noise(rng, land.shape, 50, 50, 4, 0.7)

    # The nearest ground to reach a pixel's height is what the pixel sees; two rays a pixel smooth the edges.
    depth = np.arange(len(land), dtype=np.float32)
    skyline = np.maximum.accumulate(base + land + (depth[:, None] / DENSITY - DEPTH * 0.73) * TILT, 0)
    skyline += depth[:, None] * 1e-4
    rays = (canvas.y + np.array([0.25, -0.25]) / DENSITY).ravel()
    last = skyline[-1:]
    hits = np.stack([np.interp(np.minimum(rays, line[-1] - 0.5), line, depth) for line in skyline.T], 1)
    columns = np.arange(canvas.shape[1])[None]

    def seen(field: Field) -> Field:
        return sample(field, hits, columns).reshape(-1, 2, canvas.shape[1]).mean(1)

    return Relief(canvas.below(last), seen(light), seen(sky), seen(snow))
