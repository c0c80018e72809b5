"""The demo's land, from back to front. With each step nearer there is less haze, so colours get darker and cooler."""

import numpy as np

from brush import DENSITY, Canvas, Field, Rng, Stencil, blur, mix, ramp, rgb, rim, sample, smoothstep, spline
from flora import conifer, fern, fireweed, grass, wood
from landmarks import cabin, canoe, lookout, stag
from terrain import mountains


def _lamps(canvas: Canvas, windows: Stencil, halo: float) -> None:
    glass = windows.mask()
    canvas.glaze(blur(glass, halo, halo) * 1.3, rgb("#f0855a"))
    canvas.paint(glass, rgb("#ffd98a"))


def peaks(rng: Rng) -> Canvas:
    canvas = Canvas(2048, 270, 590)
    summits = [
        (90, 150),
        (330, 92),
        (590, 165),
        (790, 258),
        (960, 196),
        (1190, 160),
        (1420, 112),
        (1650, 222),
        (1850, 168),
    ]
    relief = mountains(rng, canvas, 310, summits, pitch=0.5)
    lit = 0.7 * smoothstep(0.08, 0.26, relief.light) + 0.3 * smoothstep(0.3, 0.85, relief.light)
    rock = mix(ramp(relief.sky, {0: "#665b92", 0.75: "#9b7aa3"}), rgb("#f0a08c"), lit)
    snow = mix(
        ramp(relief.sky, {0: "#8b7db3", 0.3: "#a392c2", 0.75: "#cdb0cd"}),
        ramp(lit, {0.5: "#ffcdb4", 1: "#fff0cf"}),
        smoothstep(0, 0.75, lit),
    )
    colour = mix(rock, snow, smoothstep(146, 150, relief.snow))
    haze = smoothstep(500, 295, canvas.y) ** 1.3
    canvas.paint(relief.cover, mix(colour, ramp(canvas.y, {310: "#f9c3a2", 450: "#e3a5a2"}), haze))
    return canvas


def ridges(rng: Rng) -> Canvas:
    canvas = Canvas(1760, 226, 430)
    summits = [(60, 116), (330, 60), (610, 82), (900, 68), (1230, 126), (1520, 78)]
    relief = mountains(rng, canvas, 272, summits, pitch=0.29)
    lit = 0.7 * smoothstep(0.08, 0.3, relief.light) + 0.3 * smoothstep(0.3, 0.85, relief.light)
    colour = mix(ramp(relief.sky, {0: "#67578e", 0.8: "#866896"}), rgb("#bd7a8c"), lit)
    canvas.paint(relief.cover, mix(colour, rgb("#e0a09d"), smoothstep(350, 240, canvas.y)))
    return canvas


def hills(rng: Rng) -> Canvas:
    canvas = Canvas(1600, 176, 350)
    for level, size, crown, foot in ((276, 17, "#8c6794", "#d5979c"), (243, 26, "#6f5588", "#c48a99")):
        ground = level + 13 * canvas.wave(rng, 380, 4, 0.35)
        trees = Stencil(canvas)
        wood(rng, canvas, trees, ground, smoothstep(-2, 0.6, canvas.wave(rng, 110, 2)), size, size / 8.5)
        mask = np.maximum(trees.mask(), canvas.below(ground))
        fog = smoothstep(-14, 52, 0.5 * (blur(ground, 30, 0) + level) - canvas.y)
        canvas.paint(mask, mix(rgb(crown), rgb(foot), fog))
    return canvas


def _reflect(rng: Rng, canvas: Canvas, mask: Field, waterline: float) -> Field:
    """Mirror a shape in water whose ripples grow towards the viewer."""
    depth = np.maximum(waterline - canvas.y, 0)
    rows = (canvas.top - waterline - depth * 1.1) * DENSITY + np.zeros(canvas.shape, np.float32)
    columns = canvas.x * DENSITY + canvas.noise(rng, 50, 2.2) * (0.8 + depth * 0.07)
    return sample(mask, rows, columns) * (canvas.y < waterline)


def lake(rng: Rng) -> Canvas:
    canvas, waterline = Canvas(1920, 0, 280), 188
    water = (canvas.y < waterline) * np.ones(canvas.shape, np.float32)
    ripple = canvas.noise(rng, 150, 3.4, 2)
    wind = smoothstep(0.9, 1.3, ripple) - smoothstep(-0.9, -1.3, ripple)
    sheen = {0: "#5c568c", 50: "#a3789a", 100: "#eba191", 145: "#ffc99b", 188: "#f3b59c"}
    canvas.paint(water, ramp(canvas.y + 7 * wind, sheen))

    clearing = 1 - np.exp(-(((canvas.x - 640) / 34) ** 2))
    windows = Stencil(canvas)
    for size, crown, foot in ((42, "#5d4b80", "#96709a"), (64, "#433d70", "#57487c")):
        vigour = smoothstep(-1.1, 1, canvas.wave(rng, 210, 2)) * clearing
        ground = waterline + 2 + blur(vigour, 30, 0) * 9
        shore = Stencil(canvas)
        wood(rng, canvas, shore, ground, vigour, size, size / 11)
        if size == 64:
            cabin(shore, windows, 640, waterline + 5)
        mask = np.maximum(shore.mask(), canvas.below(ground)) * (1 - water)
        colour = mix(rgb(crown), rgb(foot), smoothstep(40, 0, np.abs(canvas.y - waterline)))
        canvas.paint(mask, colour)
        canvas.glaze(rim(mask, 1, 1) * 0.2, rgb("#ee9d8a"))
        canvas.glaze(_reflect(rng, canvas, mask, waterline) * np.clip(0.8 - (waterline - canvas.y) / 130, 0, 1), colour)
    _lamps(canvas, windows, 6)
    canvas.glaze(_reflect(rng, canvas, blur(windows.mask(), 1, 3), waterline), rgb("#ffd98a"))

    glints = Stencil(canvas)
    for depth in rng.exponential(34, 230):
        glints.ellipse(rng.uniform(0, canvas.width), waterline - 1 - depth, rng.uniform(6, 34), 0.15 + depth / 220)
    canvas.glaze(glints.mask() * 0.55, rgb("#ffdfb4"))
    boat = Stencil(canvas)
    canoe(boat, 500, 126)
    canvas.paint(np.maximum(boat.mask(), 0.45 * _reflect(rng, canvas, boat.mask(), 126)), rgb("#433a6a"))
    return canvas


def forest(rng: Rng) -> Canvas:
    canvas = Canvas(2240, 0, 380)
    knots = {
        0: 100,
        170: 56,
        400: 30,
        700: 36,
        860: 74,
        965: 150,
        1005: 226,
        1105: 232,
        1190: 176,
        1340: 128,
        1560: 50,
        1800: 44,
        2030: 122,
    }
    ground = canvas.profile(knots, 9) + 2.4 * canvas.wave(rng, 60, 4, 0.6)
    vigour = canvas.profile(
        {
            0: 1,
            130: 0.8,
            230: 0.2,
            260: 0,
            700: 0,
            820: 0.6,
            920: 0.8,
            975: 0,
            1095: 0,
            1170: 0.7,
            1340: 1,
            1560: 0.4,
            1680: 0,
            1850: 0.4,
        },
        12,
    )

    back, windows = Stencil(canvas), Stencil(canvas)
    wood(rng, canvas, back, ground, vigour, 138, 12)
    lookout(back, windows, 1046, canvas.at(ground, 1046))
    for x in rng.uniform(0, canvas.width, 500):
        grass(rng, back, x, canvas.at(ground, x), 6)
    mask = np.maximum(back.mask(), canvas.below(ground))
    canvas.paint(mask, ramp(canvas.y, {20: "#584879", 130: "#403969", 260: "#322f5b"}))
    canvas.glaze(rim(mask, 2, 1) * smoothstep(60, 240, canvas.y) * 0.3, rgb("#de8879"))
    _crag(rng, canvas, ground)
    _lamps(canvas, windows, 9)

    slope, middle = Stencil(canvas), ground * 0.7 - 12
    wood(rng, canvas, slope, middle, vigour, 120, 14)
    canvas.paint(np.maximum(slope.mask(), canvas.below(middle)), ramp(canvas.y, {10: "#473d6e", 200: "#2e2c57"}))

    front, lower = Stencil(canvas), ground * 0.3 - 2
    wood(rng, canvas, front, lower, smoothstep(45, 150, ground) * (0.75 + 0.2 * canvas.wave(rng, 90)), 160, 13)
    mask = np.maximum(front.mask(), canvas.below(lower))
    canvas.paint(mask, ramp(canvas.y, {0: "#302e59", 160: "#26264c"}))
    return canvas


def _crag(rng: Rng, canvas: Canvas, ground: Field) -> None:
    """Slabs of bare rock under the lookout, each with one face turned to the sun."""
    lit, dark = Stencil(canvas), Stencil(canvas)
    slabs = [(x, canvas.at(ground, x) - rng.exponential(24) + 5) for x in rng.uniform(960, 1110, 46)]
    for x, y in sorted(slabs, key=lambda slab: -slab[1]):
        w, h = rng.uniform(8, 17), rng.uniform(22, 48)
        face = [
            (x, y),
            (x - w * 0.7, y - h * 0.14),
            (x - w * 1.2, y - h * 0.6),
            (x - w * 1.3, y - h),
            (x - w * 0.35, y - h * 0.62),
            (x - w * 0.2, y - h * 0.25),
        ]
        flank = [(x, y), (x + w, y - h * 0.12), (x + w * 1.2, y - h), *face[:2:-1]]
        lit.polygon(face, int(rng.uniform(130, 255)))
        lit.polygon(flank, 0)
        dark.polygon(flank, int(rng.uniform(0, 255)))
    rock = canvas.below(ground) * smoothstep(110, 225, canvas.y)
    canvas.glaze(dark.mask() * rock * 0.6, rgb("#292850"))
    canvas.glaze(lit.mask() * rock * smoothstep(1140, 990, canvas.x) * 0.8, rgb("#b06c78"))


def _undergrowth(rng: Rng, canvas: Canvas, ground: Field) -> None:
    """A still darker fringe at the viewer's feet, so that the ground is not one flat shape."""
    plants, near = Stencil(canvas), ground * 0.4 - 8
    for x in rng.uniform(0, canvas.width, 420):
        grass(rng, plants, x, canvas.at(near, x), rng.uniform(14, 34))
    for x in (90, 230, 410, 1240, 1520, 2340, 2620):
        fern(rng, plants, x, canvas.at(near, x), rng.uniform(58, 74))
    canvas.paint(np.maximum(plants.mask(), canvas.below(near)), rgb("#101128"))


def foreground(rng: Rng) -> Canvas:
    canvas = Canvas(2688, 0, 680)
    knots = {
        0: 74,
        150: 62,
        260: 66,
        350: 68,
        470: 30,
        760: 20,
        1000: 34,
        1260: 62,
        1500: 76,
        1750: 30,
        2050: 24,
        2300: 56,
    }
    ground = canvas.profile(knots, 24) + 2 * canvas.wave(rng, 70, 3)
    plants, petals = Stencil(canvas), Stencil(canvas)
    for x, height in (
        (46, 560),
        (158, 290),
        (2590, 410),
        (1350, 450),
        (1460, 590),
        (1560, 300),
        (1630, 150),
        (2230, 250),
        (2300, 140),
    ):
        conifer(rng, plants, x, canvas.at(ground, x), height, bare=0.16 + height / 3600, near=True)
    stag(plants, 312, canvas.at(ground, 312), 0.84)
    lush = smoothstep(-1.2, 1.2, canvas.wave(rng, 90)) * smoothstep(40, 130, np.abs(canvas.x - 312))
    for x in rng.uniform(0, canvas.width, 640):
        grass(rng, plants, x, canvas.at(ground, x), 9 + 27 * canvas.at(lush, x))
    for x in (160, 700, 930, 1180, 1640, 1900, 2140, 2440):
        fern(rng, plants, x, canvas.at(ground, x), rng.uniform(62, 88))
    for patch in (490, 820, 1080, 1760, 2030, 2380):
        for x in rng.normal(patch, 26, 7):
            fireweed(rng, plants, petals, x, canvas.at(ground, x), rng.uniform(44, 84))
    for x in (600, 1010, 1830, 2500):
        y, r = canvas.at(ground, x), rng.uniform(24, 36)
        plants.polygon(
            spline(
                [(x + u * r, y + v * r) for u, v in ((-1.5, -0.5), (-1, 0.6), (-0.2, 1), (0.8, 0.8), (1.5, -0.5))], 1
            )
        )
    mask = np.maximum(plants.mask(), canvas.below(ground))
    canvas.paint(mask, rgb("#1b1b3b"))
    canvas.glaze(rim(mask, 2, 1) * 0.16, rgb("#c9736c"))
    _undergrowth(rng, canvas, ground)
    canvas.paint(petals.mask(), ramp(canvas.y, {40: "#713d6c", 120: "#d2738a"}))
    return canvas
