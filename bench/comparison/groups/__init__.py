"""What is measured. A group starts its own servers and yields rows; its docstring heads its table."""

from collections.abc import Callable, Iterator

from ..lab import Lab
from ..rows import Row
from . import leaderboards, memory, periods, scale, shapes, sorted_sets, storage

GROUPS: dict[str, Callable[[Lab], Iterator[Row]]] = {
    "core": sorted_sets.core,
    "union": sorted_sets.union,
    "shapes": shapes.shapes,
    "memory": memory.memory,
    "leaderboards": leaderboards.leaderboards,
    "periods": periods.periods,
    "log": storage.log,
    "snapshot": storage.snapshot,
    "replica": scale.replica,
    "large": scale.large,
}
