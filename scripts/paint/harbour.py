"""Paint the images of scenes/pixel-harbour.ron into assets/harbour/.

    python3 scripts/paint/harbour.py

Needs numpy and Pillow.
"""

from pathlib import Path

import numpy as np

import sprites
from brush import Rng, noise
from pixel import INDEX, Sheet, strip

OUT = Path(__file__).resolve().parents[2] / "assets" / "harbour"
FRAMES = 4  # of everything that ripples


def sky(rng: Rng) -> Sheet:
    sheet = Sheet(320, 112)
    sheet.shade((sheet.y / 108) ** 1.25, "abcde")
    for _ in range(110):
        y = int(rng.triangular(0, 0, 90))
        sheet.dot(int(rng.integers(320)), y, str(rng.choice(list("ddeefg"))))
    for x, y in ((34, 14), (118, 27), (171, 9), (298, 19)):
        sheet.stamp(x, y, ".e. ewe .e.")
    return sheet


def moon(_: Rng) -> Sheet:
    sheet = Sheet(64, 64)
    radius = np.hypot(sheet.x - 31.5, sheet.y - 31.5)
    sheet.shade((30 - radius) / 19, ".cde")
    sheet.fill(radius < 12.2, "g")
    sheet.fill((radius < 12.2) & (np.hypot(sheet.x - 33.5, sheet.y - 30) < 12), "w")
    sheet.stamp(
        26,
        24,
        "...gg ..gggg .ggggg...gg .ggg.....gg . . ........ggg ..g....ggggg .......gggg ........gg . ....gg ....gg",
    )
    return sheet


def clouds(rng: Rng) -> Sheet:
    sheet = Sheet(448, 44)
    for x, base, length in ((8, 26, 84), (128, 18, 50), (254, 22, 76), (360, 40, 70)):
        for tall, body, edge in ((13, "d", "f"), (6, "e", "f")):
            mask = np.zeros(sheet.pixels.shape, bool)
            for along in np.linspace(0.04, 0.96, length // 7):
                radius = 1.5 + tall * np.sin(np.pi * along) ** 2 * rng.uniform(0.35, 1.1)
                across = (sheet.x - x - along * length - (13 - tall) + 224) % 448 - 224
                mask |= (np.hypot(across / (radius * 0.9 + 3), (sheet.y - base) / radius) < 0.97) & (sheet.y <= base)
            sheet.fill(mask, body)
            sheet.fill(mask & ~np.roll(mask, 1, 0) & ~np.roll(mask, (1, -1), (0, 1)) & (sheet.y < base - 2), edge)
        sheet.box(x - 6, base + 2, length // 2, 1, "d")
    return sheet


def sea(rng: Rng) -> Sheet:
    waves = [(int(rng.integers(192)), int(rng.integers(1, 72)), int(rng.integers(FRAMES))) for _ in range(230)]
    frames = [Sheet(192, 72) for _ in range(FRAMES)]
    for time, frame in enumerate(frames):
        frame.shade((frame.y / 80) ** 0.7, "dccb")
        for x, y, phase in waves:
            swell = (0, 1, 2, 1)[(time + phase) % FRAMES]
            frame.box(x - swell, y, 1 + y // 14 + 2 * swell, 1, "e" if y < 14 else "d")
    return strip(frames)


def glitter(rng: Rng) -> Sheet:
    """The moon's path on the water."""
    frames = [Sheet(64, 64) for _ in range(FRAMES)]
    for y in [*range(8), *range(8, 64, 2)]:
        for offset in rng.normal(0, 4 + y / 9, 3):
            width, phase = int(rng.integers(2, 6 + y // 12)), int(rng.integers(FRAMES))
            for time, frame in enumerate(frames):
                swell = (0, 1, 2, 1)[(time + phase) % FRAMES]
                colour = "wgfe"[min(3, int(abs(offset) / 5 + y / 30 + (2 - swell) * 0.5))]
                frame.box(32 + int(np.clip(offset, -24, 24)) - width // 2 - swell // 2, y, width + swell - 1, 1, colour)
    return strip(frames)


def headland(rng: Rng) -> Sheet:
    sheet = Sheet(512, 68)
    rough = noise(rng, (1, 512), 22, 1, 3)
    far = np.interp(sheet.x, (0, 60, 130, 205, 330, 400, 460, 512), (38, 32, 46, 66, 66, 48, 40, 38)) + rough * 1.3
    sheet.fill((sheet.y > far) & (sheet.y < 63), "c")
    sheet.fill((sheet.y > far) & (sheet.y < 63) & (sheet.y < np.roll(far, -2, 1) + 0.6), "d")
    near = (
        np.interp(sheet.x, (256, 266, 272, 296, 312, 350, 400), (70, 59, 52, 51, 56, 60, 70)) + np.roll(rough, 90) * 0.8
    )
    rock = sheet.y > near
    sheet.fill(rock, "b")
    sheet.fill(rock & (noise(rng, rock.shape, 5, 4) > (sheet.y - 52) / 8), "c")
    sheet.fill(rock & ~np.roll(rock, (1, 1), (0, 1)) & (sheet.y > 0), "e")
    for y in range(18, 53):
        half = 3 + (y - 18) // 12
        lit, plain, dark = "gfe" if (y - 18) // 6 % 2 == 0 else "rqp"
        sheet.box(283 - half, y, 2 * half + 1, 1, plain)
        sheet.box(283 - half, y, 2, 1, lit)
        sheet.box(282 + half, y, 2, 1, dark)
    lamp_room = """
        ......a
        .....aaa
        ....aqqqa
        ...aaaaaaa
        ....ylwly
        ....lwwwl
        ....ylwly
        .a.a.ooo.a.a
        .aaaaaaaaaaa
        .a.a.aaa.a.a
        .aaaaaaaaaaa
        ...aaaaaaa
    """
    sheet.stamp(277, 6, lamp_room)
    for y in (26, 38):
        sheet.box(283, y, 1, 2, "y")
    sheet.stamp(
        289,
        43,
        ".......a ..aaaaaaa .aaaaaaaaa aaaaaaaaaaa .eeddddddd .edydddydd .edydddydd .edddddddd .edddddddd .bbbbbbbbb",
    )
    return sheet


def _house(rng: Rng, sheet: Sheet, x: int, foot: int, width: int, height: int, scheme: str) -> None:
    wall, lit, roof = scheme
    top = foot - height
    sheet.box(x, top, width, sheet.height, wall)
    sheet.box(x + width - 1, top, 1, height, lit)
    sheet.box(x + int(rng.integers(2, width - 3)), top - 8, 2, 8, roof)
    gabled = rng.random() < 0.55
    for row in range(width // 2 + 1 if gabled else 5):
        sheet.box(x - 1 + row, top - row, width + 2 - 2 * row, 1, roof)
        if gabled and width - 2 * row > 4:
            sheet.box(x + 2 + row, top - row, width - 4 - 2 * row, 1, wall)
        sheet.dot(x + width - row, top - row, "e")
    if not gabled:
        sheet.box(x + 3, top - 4, width - 6, 1, "d")
    columns = (width - 2) // 4
    for y in range(top + 3, foot - 3, 6):
        for column in range(columns):
            pane = str(rng.choice(["ly yy yo", "yy yo oo", "aa aa aa", "aa ab bb"], p=(0.25, 0.17, 0.38, 0.2)))
            sheet.stamp(x + (width - columns * 4 + 2) // 2 + column * 4, y, pane)


def town(rng: Rng) -> Sheet:
    land = Sheet(480, 80)
    land.box(73, 20, 10, 60, "b")
    land.box(82, 20, 1, 60, "e")
    for row in range(18):
        half = 1 + row * 5 // 17
        land.box(78 - half, 3 + row, 2 * half, 1, "a")
        land.dot(77 + half, 3 + row, "e")
    land.stamp(75, 23, ".lll. llpll llppl lllll .yyy.")
    # Streets climb the hill, and the highest is drawn first.
    for left, right, foot, schemes in (
        (14, 104, 54, ["bca", "bda"]),
        (-26, 136, 64, ["bca", "pqa", "cda"]),
        (-70, 160, 76, ["pqk", "qrk", "cdk", "dek"]),
    ):
        x = left
        while x < right:
            width = int(rng.choice([11, 13, 15, 17]))
            _house(rng, land, x, foot, width, int(rng.integers(10, 19)), str(rng.choice(schemes)))
            x += width + int(rng.integers(0, 2))
    land.box(-80, 76, 270, 4, "a")
    land.box(-80, 76, 270, 1, "e")
    for x in range(-80, 188, 5):
        land.box(x, 77 + x % 2, 3, 1, "c")
    for x in range(-76, 190, 33):
        land.stamp(x - 1, 67, ".k. yly .y. .k. .k. .k. .k. .k. .k. oyo")

    # Water mirrors each lamp a shade dimmer, and all else as one dark shape.
    dimmer = np.full(len(INDEX), INDEX["a"], np.uint8)
    for source, seen in zip(".lyoqrde", ".yorppbb"):
        dimmer[INDEX[source]] = INDEX[seen]
    frames = [Sheet(480, 112) for _ in range(FRAMES)]
    for time, frame in enumerate(frames):
        frame.pixels[:80] = land.pixels
        for depth in range(32):
            if depth < 9 or depth % (2 if depth > 18 else 4) != 1:
                sway = round(np.sin(depth * 1.3 + time * 2 * np.pi / FRAMES) * (0.6 + depth / 16))
                frame.pixels[80 + depth] = np.roll(dimmer[land.pixels[79 - depth * 5 // 4]], sway)
    return strip(frames)


def pier(rng: Rng) -> Sheet:
    sheet, deck = Sheet(400, 72), 54
    for x in range(10, 400, 50):
        sheet.line(x + 2, deck + 5, x + 50, deck + 22, "k")
        sheet.line(x + 2, deck + 22, x + 50, deck + 5, "k")
        if x not in (160, 210):
            sheet.line(x + 3, deck - 9, x + 50, deck - 9, "q", sag=5)
    sheet.box(0, deck, 400, 7, "k")
    for x in range(0, 400, 8):
        warmth = abs(x + 4 - 76)
        top, side = "or" if warmth < 14 else "rq" if warmth < 34 else "qp"
        sheet.box(x, deck, 7, 3, side)
        sheet.box(x, deck, int(rng.integers(5, 8)), 1, top)
    for x in range(10, 400, 50):
        if x != 210:
            sheet.stamp(x, deck - 12, ".eef. kppqk kppqk kqrrk kqqrk " + "kppqk " * 7)
        sheet.stamp(x, deck, "kppqk " * 6 + "kkppk " * 12)
    sheet.box(61, 6, 2, 38, "k")
    sheet.box(63, 14, 1, 26, "q")
    sheet.box(59, 8, 19, 1, "k")
    sheet.line(63, 15, 70, 8, "k")
    barrel = """
        .kkkkkkk.
        kpqqqrrqk
        kkkkkkkkk
        kpqpqqrqk
        kpqpqqrqk
        kpqpqqrqk
        kpqpqqrqk
        kkkkkkkkk
        kpqpqqrqk
        .kpppqqk.
    """
    crate = """
        kkkkkkkkkkk
        krrrrrrrrrk
        kqkppppkqqk
        kqpqppqppqk
        kqppqqpppqk
        kqppqqpppqk
        kqpqppqppqk
        kqqppppqpqk
        kqqqqqqqqqk
        kkkkkkkkkkk
    """
    for x, y, picture in (
        (26, 10, barrel),
        (36, 10, barrel),
        (88, 10, crate),
        (98, 10, crate),
        (93, 19, crate),
        (330, 10, barrel),
        (341, 10, crate),
    ):
        sheet.stamp(x, deck - y, picture)
    return sheet


def main() -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    layers = (sky, moon, clouds, sea, glitter, headland, town, pier)
    for painter in (*layers, sprites.gull, sprites.lantern, sprites.cat, sprites.boat, sprites.halo, sprites.beam):
        painter(np.random.default_rng(3)).save(OUT / f"{painter.__name__}.png")


if __name__ == "__main__":
    main()
