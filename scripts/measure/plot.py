"""Draws each shader's time under both compilers, as SVG."""

import math

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 440, 60, 24, 20, 50
DXC_RANGE, OUR_RANGE = (5.0, 3000.0), (0.5, 300.0)
COLORS = ["#1f6fb4", "#d9601a"]


def place(dxc: float, ours: float) -> tuple[float, float]:
    def fraction(value: float, bounds: tuple[float, float]) -> float:
        return math.log(value / bounds[0]) / math.log(bounds[1] / bounds[0])

    across, up = fraction(dxc, DXC_RANGE), fraction(ours, OUR_RANGE)
    return LEFT + across * (WIDTH - LEFT - RIGHT), HEIGHT - BOTTOM - up * (HEIGHT - TOP - BOTTOM)


def line(start: tuple[float, float], end: tuple[float, float], style: str) -> str:
    return f'<path d="M{start[0]:.0f} {start[1]:.0f}L{end[0]:.0f} {end[1]:.0f}" {style}/>'


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def dot(x: float, y: float, color: str) -> str:
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3.5" fill="{color}" opacity=".7"/>'


def axes() -> list[str]:
    parts = [text(WIDTH / 2, HEIGHT - 10, "DXC, ms")]
    parts.append(f'<g transform="rotate(-90)">{text(-HEIGHT / 2, 18, "hlslc, ms")}</g>')
    for time in (10, 30, 100, 300, 1000):
        foot, side = place(time, OUR_RANGE[0]), place(DXC_RANGE[0], time / 10)
        parts += [line(foot, place(time, OUR_RANGE[1]), 'stroke="#ddd"'), text(foot[0], foot[1] + 18, str(time))]
        parts += [line(side, place(DXC_RANGE[1], time / 10), 'stroke="#ddd"')]
        parts += [text(side[0] - 8, side[1] + 4, str(time // 10), "end")]
    for speed_up, words in ((1, "as fast"), (4, "4 times as fast"), (10, "10 times")):
        ends = (DXC_RANGE[0], min(DXC_RANGE[1], OUR_RANGE[1] * speed_up))
        start, end = (place(dxc, dxc / speed_up) for dxc in ends)
        parts += [line(start, end, 'stroke="#888" stroke-dasharray="5"'), text(end[0] - 24, end[1] + 8, words, "end")]
    return parts


def draw(series: dict[str, list[tuple[float, float]]]) -> str:
    """Each series has a name, and DXC's time and ours for each shader."""
    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>', *axes()]
    for index, ((name, points), color) in enumerate(zip(series.items(), COLORS, strict=True)):
        parts += [dot(*place(*point), color) for point in points]
        parts += [dot(LEFT + 16, TOP + 12 + 20 * index, color), text(LEFT + 26, TOP + 16 + 20 * index, name, "start")]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
    return "\n".join([head + 'font-size="13">', *parts, "</svg>\n"])
