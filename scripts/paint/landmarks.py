"""The few things in the landscape that catch the eye."""

from collections.abc import Sequence

from brush import Point, Stencil, spline


def _place(points: Sequence[Point], x: float, y: float, scale: float) -> list[Point]:
    return [(x + u * scale, y + v * scale) for u, v in points]


def lookout(timber: Stencil, windows: Stencil, x: float, y: float) -> None:
    """A fire lookout: a glazed cab with a gallery, on a braced tower."""
    deck = y + 66
    storeys = [(y - 8, 20.0), (y + 20, 17.0), (y + 44, 14.4), (deck, 12.0)]
    for storey, ((low, wide), (high, narrow)) in enumerate(zip(storeys, storeys[1:])):
        for side in (-1, 1):
            timber.stroke([(x + side * wide, low), (x + side * narrow, high)], 2.2)
            timber.stroke([(x + side * wide, low), (x - side * narrow, high)], 0.8)
        timber.box(x - narrow - 2, high - 0.7, x + narrow + 2, high + 0.7)
        timber.stroke([(x + wide, low), (x + narrow + 13, (low + high) / 2)], 1.3)
        timber.stroke([(x + narrow + 13, (low + high) / 2), (x + narrow, high)], 1.3)
        timber.box(x + narrow + 12, low - 14 * bool(storey), x + narrow + 12.6, (low + high) / 2 + 5)
    timber.box(x - 25, deck, x + 25, deck + 2.2)
    timber.box(x - 25, deck + 8, x + 25, deck + 8.6)
    for post in range(-25, 26, 5):
        timber.box(x + post - 0.3, deck, x + post + 0.3, deck + 8)
    timber.box(x - 17, deck, x + 17, deck + 22)
    timber.polygon(_place([(-26, 20), (26, 20), (26, 21.4), (0, 34), (-26, 21.4)], x, deck, 1))
    timber.box(x - 0.3, deck + 32, x + 0.3, deck + 47)
    timber.polygon(_place([(0, 47), (5, 45.6), (11, 45.4), (5, 43), (0, 42.6)], x, deck, 1))
    for pane in range(4):
        windows.box(x - 14.6 + pane * 7.6, deck + 10, x - 8.4 + pane * 7.6, deck + 18.4)


def cabin(timber: Stencil, windows: Stencil, x: float, y: float) -> None:
    timber.box(x - 12, y - 3, x + 12, y + 10)
    timber.polygon(_place([(-15, 9), (15, 9), (9, 18), (-9, 18)], x, y, 1))
    timber.box(x + 4, y + 15, x + 7, y + 22)
    for left in (-8, 3):
        windows.box(x + left, y + 3, x + left + 4.4, y + 7.4)


def canoe(stencil: Stencil, x: float, y: float) -> None:
    stencil.polygon(_place([(-17, 4.6), (-12, 2.8), (12, 2.8), (17, 4.6), (14.5, 0), (-14.5, 0)], x, y, 1))
    stencil.polygon(spline(_place([(2, 0), (7.5, 0), (6, 10.5), (1.6, 10.5)], x, y, 1)))
    stencil.ellipse(x + 3.2, y + 11.6, 1.6, 1.8)
    stencil.stroke(_place([(-2, 10), (0, 6), (5, -1)], x, y, 1), 0.8)
    stencil.stroke(_place([(3, 8.4), (-1, 8)], x, y, 1), 1.2)


def stag(stencil: Stencil, x: float, y: float, scale: float) -> None:
    """A stag that stands looking towards the sun."""
    body = [
        (-45, 76), (-45, 79.5), (-38, 82), (-32, 86.5), (-25, 85), (-21, 75), (-13, 64), (-5, 62), (10, 59),
        (24, 62), (33, 58), (35, 47), (31, 37), (22, 36), (18, 40), (6, 35), (-8, 34), (-18, 37), (-24, 48),
        (-30, 60), (-31, 72), (-34, 75.5),
    ]  # fmt: skip
    legs = [
        [(-20, 46), (-9, 44), (-13.5, 29), (-14.6, 20), (-15, 4), (-14.5, -5), (-18, -5), (-17, 5), (-18, 21)],
        [(-14, 42), (-4, 42), (-7, 29), (-7, 20), (-5.5, 4), (-5, -5), (-8.5, -5), (-7.6, 5), (-10.4, 21)],
        [(20, 44), (33.5, 48), (32, 33), (38, 24), (36.5, 18), (37, -5), (33.5, -5), (34.4, 5), (33, 21), (25, 31)],
        [(15, 44), (27, 42), (25, 32), (29, 23), (27, 18), (24, -5), (20.5, -5), (22.6, 5), (24.4, 21), (18, 31)],
    ]
    ear, tail = [(-28, 83), (-23, 89), (-16, 90.5), (-20, 84)], [(30, 60), (37, 57), (38, 48), (33, 52)]
    for outline in (body, ear, tail):
        stencil.polygon(spline(_place(outline, x, y, scale)))
    for leg in legs:
        stencil.polygon(_place(leg, x, y, scale))
    antlers = [
        [(-30, 84), (-26, 94), (-17, 101), (-11, 110), (-11, 122)],
        [(-29, 88), (-35, 91), (-40, 97)],
        [(-25, 95), (-29, 101), (-30, 108)],
        [(-17, 101), (-20, 108), (-19, 116)],
        [(-12, 108), (-6, 112), (-3, 118)],
        [(-31, 84), (-32, 96), (-37, 105), (-36, 118)],
        [(-36, 103), (-42, 107), (-44, 113)],
    ]
    for tine in antlers:
        stencil.stroke(_place(tine, x, y, scale), (0.5 + len(tine) * 0.42) * scale, 0.4 * scale)
