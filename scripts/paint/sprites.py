"""The harbour's small moving things."""

import numpy as np

from brush import Rng
from pixel import Sheet, strip


def _frames(width: int, height: int, pictures: list[str]) -> Sheet:
    frames = [Sheet(width, height) for _ in pictures]
    for frame, picture in zip(frames, pictures):
        frame.stamp(0, 0, picture)
    return strip(frames)


def gull(_: Rng) -> Sheet:
    return _frames(16, 10, [
        """
        ..ff........f...
        ...gw......gf...
        ....ww....gg....
        ....gww..gg.....
        .....wwwgg.ww...
        ..gwwwwwwwwwwy..
        ....ggggggg.....
        """,
        """
        .
        .
        .ffg.........ff.
        ...gwww...ggg...
        .....wwwgg.ww...
        ..gwwwwwwwwwwy..
        ....ggggggg.....
        """,
        """
        .
        .
        .
        ...........ww...
        ..gwwwwwwwwwwy..
        ...gwwwwggg.....
        .ffgg......gff..
        """,
        """
        .
        .
        .
        ...........ww...
        ..gwwwwwwwwwwy..
        ....ggwwwgg.....
        .....gwwg.ff....
        .....gw....f....
        ....ff..........
        """,
    ])  # fmt: skip


def lantern(_: Rng) -> Sheet:
    flames = [
        ".kyylyyk. .kylwlyk. .kylwlyk. .koylyok.",
        ".koylook. .kyllyok. .kylwlyk. .koylyok.",
        ".koooook. .kooyook. .koylyok. .koylyok.",
        ".koolyok. .koyllyk. .kylwlyk. .koylyok.",
    ]
    return _frames(
        9,
        12,
        [
            f"....k.... ....k.... ...kkk... ..kqqqk.. kkkkkkkkk .koyyyok. {flame} ..kkkkk.. ....k...."
            for flame in flames
        ],
    )


def cat(_: Rng) -> Sheet:
    body = """
        ......k...k.
        ......kk.kk.
        ......kkkkk.
        ......klklk.
        ......kkkkk.
        .....kkkkk..
        ....kkkkkk..
        ....kkkkkk..
        ...kkkkkkk..
        ...kkkkkkk..
        ...kkkkkkkk.
    """
    tails = [". . . . .k k k k k .k ..k", ". . . . ..k ..k .k .k .k .k ..k", ". . . . . . . . k k .kk"]
    frames = [Sheet(12, 11) for _ in tails]
    for frame, tail in zip(frames, tails):
        frame.stamp(0, 0, body)
        frame.stamp(0, 0, tail)
    return strip(frames)


def boat(_: Rng) -> Sheet:
    frames = [Sheet(48, 44) for _ in range(2)]
    for phase, frame in enumerate(frames):
        frame.line(29, 5, 45, 27, "a")
        frame.line(29, 5, 3, 29, "a", sag=2)
        frame.box(29, 2, 1, 30, "k")
        frame.box(26, 9, 7, 1, "k")
        frame.stamp(24, 2, ("...rr rrrrr .rr.r", "rr..r .rrrr ...rr")[phase])
        frame.dot(29, 1, "l")
        frame.stamp(0, 18, """
            .............kk.................................
            .............rq.................................
            .........kkkkkkkkkkkkkkk........................
            ..........eeeeeeeeeefff.........................
            ..........effffffffffgg.........................
            ..........efylfylffllyg.........................
            ..........efyyfyyffyyyg.........................
            ..........effffffffffgg.........................
            ..........effffrwrfffgg......................k..
            ..........effffwewfffgg.................gggggk..
            ..........effffrwrfffgg..qqq.......gggggrrrrk...
            ..ffff....eeeeeeeeeeeee..qpq..gggggrrrrrrrrrk...
            ..qqrrffffffffffffffggggggggggrrrrrrrrrrwrrk....
            ..qqrrrkkrrrrrrkkrrrrrrkkrrrrrrrrrrrrrrrrrqk....
            ...qqqkqqkqqrrkrrkrrrrkrrkrrrrrrrrrrrrqqqqk.....
            ...qqqqkkqqqqqqkkqqqqqqkkqqqqqqqqqqqqqqqqk......
            ....ppppppppppppppppppppppppppppppppppppk.......
            .....kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk........
        """)  # fmt: skip
        for row, (left, width) in enumerate(((4, 37), (7, 31), (5, 12), (11, 20), (14, 9))):
            frame.box(left + (row + phase) % 2 * 2, 36 + row, width, 1, "a")
        for x, y, width, colour in (
            (1, 35, 5, "f"),
            (38, 35, 6, "f"),
            (18, 36, 7, "e"),
            (13, 39, 5, "o"),
            (16, 41, 4, "r"),
        ):
            frame.box(x + phase * (1 if x % 2 else -1), y, width, 1, colour)
    return strip(frames)


def halo(_: Rng) -> Sheet:
    """Rings of light, meant to be added to what lies behind them."""
    sheet = Sheet(49, 49)
    sheet.shade(np.clip(1 - np.hypot(sheet.x - 24, sheet.y - 24) / 28, 0, 1) ** 1.2, ".123y")
    return sheet


def beam(_: Rng) -> Sheet:
    sheet = Sheet(112, 21)
    inside = np.abs(sheet.y - 10) <= 1 + sheet.x * 0.085
    sheet.shade((1 - sheet.x / 114) ** 1.2 * inside, ".123y")
    return sheet
