"""Results as an SVG bar chart: how many times better than its better peer rankd did."""

import math
from collections.abc import Sequence
from html import escape

from .markdown import number
from .measurements import Advantage

WIDTH, LEFT, RIGHT, TOP, STEP = 960, 470, 900, 76, 20
# The axis is logarithmic. A bar that would pass an end stops there, and its label has the figure.
LOWEST, HIGHEST = 0.25, 32
WON, LOST, INK, GRID = "#2b7bba", "#d1603d", "#222", "#ddd"


def draw(advantages: Sequence[Advantage]) -> str:
    bottom = TOP + STEP * len(advantages)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 12}" '
        f'font-family="sans-serif" font-size="12" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="24" font-size="16" font-weight="bold">'
        "rankd against the better of Redis and Valkey</text>",
        '<text x="12" y="43">Times as fast, or times less memory or waiting.</text>',
    ]
    for power in range(round(math.log2(LOWEST)), round(math.log2(HIGHEST)) + 1):
        x = _position(2 ** power)
        parts.append(f'<path d="M{x} {TOP - 4}V{bottom}" stroke="{GRID if power else INK}"/>')
        parts.append(f'<text x="{x}" y="{TOP - 10}" text-anchor="middle">{2 ** power:g}×</text>')
    for index, (label, times) in enumerate(advantages):
        parts += _bar(label, times, TOP + STEP * index)
    return "\n".join([*parts, "</svg>\n"])


def _position(times: float) -> int:
    clamped = min(max(times, LOWEST), HIGHEST)
    return round(LEFT + (RIGHT - LEFT) * math.log(clamped / LOWEST, HIGHEST / LOWEST))


def _bar(label: str, times: float, y: int) -> list[str]:
    start, end = sorted((_position(1), _position(times)))
    return [
        f'<text x="{LEFT - 10}" y="{y + 13}" text-anchor="end">{escape(label.replace("`", ""))}</text>',
        f'<rect x="{start}" y="{y + 2}" width="{end - start}" height="14" '
        f'fill="{WON if times >= 1 else LOST}"/>',
        f'<text x="{WIDTH - 8}" y="{y + 13}" text-anchor="end">{number(times)}×</text>',
    ]
