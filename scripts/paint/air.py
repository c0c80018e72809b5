"""The demo's sky, sun, clouds and mist."""

import numpy as np

from brush import Canvas, Field, Rng, Stencil, blur, mix, ramp, rgb, sample, smoothstep, spline

SKY = {300: "#ffe0a8", 390: "#ffcf96", 460: "#f9b18b", 530: "#dd928d", 600: "#a67b98", 665: "#6f6596", 720: "#4c5388"}


def sky(_: Rng) -> Canvas:
    canvas = Canvas(64, 0, 720)
    # Averaging the ramp over nearby heights removes the bright bands at its stops.
    colour = np.mean([ramp(canvas.y + shift, SKY) for shift in range(-30, 31, 3)], 0)
    canvas.paint(np.ones(canvas.shape), colour)
    return canvas


def sun(_: Rng) -> Canvas:
    canvas = Canvas(720, -240, 240)
    x, y = canvas.x - 360, canvas.y
    radius = np.hypot(x, y)
    canvas.paint(
        0.75 * np.clip(1 - np.hypot(x / 360, y / 240), 0, 1) ** 1.5 * smoothstep(1, 0.5, np.hypot(x / 360, y / 240)),
        rgb("#ffd99a"),
    )
    canvas.paint(0.8 * np.exp(-np.maximum(radius - 36, 0) / 30) * smoothstep(220, 120, radius), rgb("#fff0bd"))
    canvas.paint(smoothstep(39, 37, radius), rgb("#fffbe8"))
    return canvas


def _bank(rng: Rng, stencil: Stencil, x: float, y: float, length: float, height: float) -> None:
    """Billows heaped on a flat base, which trails off in streaks."""
    crest, phase = rng.uniform(-0.25, 0.25), rng.uniform(0, 6)
    for along in np.linspace(-1, 1, int(length / 5)):
        top = height * np.exp(-((abs(along - crest) / 0.46) ** 1.6)) * (0.8 + 0.2 * np.sin(along * 11 + phase))
        radius = 0.8 + top * rng.uniform(0.1, 0.26)
        place = x + along * length / 2 + rng.normal(0, 3)
        for lift in np.arange(max(top * rng.uniform(0.75, 1.1) - radius, radius), radius * 0.5, -radius * 0.7):
            stencil.ellipse(place + rng.normal(0, 2), y + lift, radius * 1.35 + 3, radius)
    for _ in range(4):
        middle, half, level = x + rng.normal(0, 0.17) * length, length * rng.uniform(0.25, 0.45), y + rng.uniform(-3, 4)
        stencil.polygon(
            spline(
                [
                    (middle - half, level),
                    (middle, level + rng.uniform(3, 6)),
                    (middle + half, level),
                    (middle, level - 2),
                ]
            )
        )


def clouds(rng: Rng) -> Canvas:
    canvas = Canvas(2304, 440, 710)
    banks = (
        (210, 580, 340, 44), (600, 622, 250, 28), (1110, 556, 400, 92), (420, 520, 260, 9), (640, 482, 280, 24),
        (1510, 496, 340, 36), (1760, 596, 460, 76), (2100, 520, 330, 46), (90, 488, 240, 12), (1420, 612, 190, 18),
    )  # fmt: skip
    rows, columns = np.indices(canvas.shape, np.float32)
    # Each bank is several tiers, so that the lit edge of one stands against the shade of the one behind.
    for scale, sink, glow in ((1, 0, 0), (0.72, 1, 0.03), (0.45, 3, 0.07), (0.2, 5, 0.16)):
        stencil = Stencil(canvas)
        for x, y, length, height in banks:
            if scale == 1 or height > 20:
                _bank(rng, stencil, x + rng.normal(0, 0.06) * length * (scale < 1), y - sink, length, height * scale)
        shape = sample(
            stencil.mask(), rows + 0.7 * canvas.noise(rng, 12, 9, 2), columns + 1.3 * canvas.noise(rng, 14, 6, 2)
        )
        shape = np.clip(blur(shape, 1, 0.4), 0, 1)
        # The more cloud lies between a point and the low sun, the deeper its shade.
        side = sum(np.roll(shape, (step // 3, step), (0, 1)) for step in range(2, 50, 4)) / 12
        under = sum(np.roll(shape, (-step, step), (0, 1)) for step in range(1, 25, 2)) / 12
        shade = blur(side * (0.35 + 0.65 * under), 1.4, 0.8) + 0.035 * canvas.noise(rng, 36, 14, 2) - glow
        steps = sum(smoothstep(edge - 0.04, edge + 0.04, shade) for edge in (0.3, 0.56, 0.82)) / 3
        tone: Field = 0.45 * steps + 0.55 * np.clip(shade, 0, 1)
        low = ramp(tone, {0: "#ffeabb", 0.4: "#ffcf9f", 1: "#eba392"})
        high = ramp(tone, {0: "#ffd2a2", 0.3: "#fcb292", 0.62: "#e39594", 1: "#b67f9c"})
        canvas.paint(smoothstep(0.05, 0.95, shape), mix(low, high, smoothstep(490, 620, canvas.y)))
    return canvas


def mist(rng: Rng) -> Canvas:
    canvas = Canvas(1408, 230, 370)
    rise = canvas.y - 288 + 7 * canvas.noise(rng, 190, 30, 3)
    body = np.exp(-((rise / 24) ** 2)) * smoothstep(-2, 1.6, canvas.noise(rng, 380, 22, 3))
    edges = smoothstep(230, 255, canvas.y) * smoothstep(370, 335, canvas.y)
    canvas.paint(0.78 * body * edges, rgb("#fbc8ac"))
    return canvas
