"""Results, and the targets that they are held to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Rate:
    per_cpu_second: float
    per_second: float
    p99_ms: float
    p999_ms: float | None


@dataclass(frozen=True)
class Row:
    label: str
    unit: str
    values: Mapping[str, float]  # by server
    ratio: float | None  # rankd's value over the better peer's, or over the baseline's
    more_is_better: bool
    target: float | None = None
    baseline: str | None = None  # what rankd is compared with, if not a peer
    rates: Mapping[str, Rate] = field(default_factory=dict)

    def is_met(self) -> bool:
        assert self.ratio is not None and self.target is not None
        return self.ratio >= self.target if self.more_is_better else self.ratio <= self.target


def quotient(value: float, base: float) -> float:
    return value / base if base > 0 else math.inf


def peers(values: Mapping[str, float]) -> list[float]:
    return [value for name, value in values.items() if name != "rankd"]


def speed(label: str, rates: Mapping[str, Rate], target: float | None = None) -> Row:
    values = {name: rate.per_cpu_second for name, rate in rates.items()}
    return Row(label, "per CPU s", values, values["rankd"] / max(peers(values)), True, target, rates=rates)


def cost(label: str, unit: str, values: Mapping[str, float], target: float | None = None) -> Row:
    """Memory or time, of which less is better."""
    return Row(label, unit, values, quotient(values["rankd"], min(peers(values))), False, target)


def own_cost(label: str, rate: Rate, baseline: str, base: Rate, target: float | None = None) -> Row:
    """What some work costs rankd, against what other work costs it."""
    return Row(label, "CPU ns", {"rankd": 1e9 / rate.per_cpu_second},
               base.per_cpu_second / rate.per_cpu_second, False, target, baseline, {"rankd": rate})
