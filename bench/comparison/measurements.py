"""Results, and the targets that they are held to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Rate:
    per_cpu_second: float
    per_second: float
    p99_ms: float
    p999_ms: float | None


@dataclass(frozen=True)
class Measurement:
    label: str
    unit: str
    values: Mapping[str, float]  # by server
    ratio: float | None  # rankd's value over the better peer's, or over the baseline's
    more_is_better: bool
    target: float | None = None  # for the ratio, or for rankd's value if there is no ratio
    baseline: str | None = None  # what rankd is compared with, if not a peer
    rates: Mapping[str, Rate] = field(default_factory=dict)

    def is_met(self) -> bool:
        assert self.target is not None
        return self.figure() >= self.target if self.more_is_better else self.figure() <= self.target

    def figure(self) -> float:
        """What the target is for."""
        return self.values["rankd"] if self.ratio is None else self.ratio


class Advantage(NamedTuple):
    label: str
    times: float  # how many times better rankd did than the better peer; below 1, it did worse


def quotient(value: float, base: float) -> float:
    return value / base if base > 0 else math.inf


def peers(values: Mapping[str, float]) -> list[float]:
    return [value for name, value in values.items() if name != "rankd"]


def speed(label: str, rates: Mapping[str, Rate], target: float | None = None) -> Measurement:
    values = {name: rate.per_cpu_second for name, rate in rates.items()}
    ratio = values["rankd"] / max(peers(values))
    return Measurement(label, "per CPU s", values, ratio, True, target, rates=rates)


def speed_by_the_clock(label: str, rates: Mapping[str, Rate], target: float | None = None) -> Measurement:
    values = {name: rate.per_second for name, rate in rates.items()}
    return Measurement(label, "per s", values, values["rankd"] / max(peers(values)), True, target)


def cost(label: str, unit: str, values: Mapping[str, float], target: float | None = None) -> Measurement:
    """Memory or time, of which less is better."""
    return Measurement(label, unit, values, quotient(values["rankd"], min(peers(values))), False, target)


def own_cost(label: str, rate: Rate, baseline: str, base: Rate, target: float | None = None) -> Measurement:
    """What some work costs rankd, against what other work costs it."""
    return Measurement(label, "CPU ns", {"rankd": 1e9 / rate.per_cpu_second},
                       base.per_cpu_second / rate.per_cpu_second, False, target, baseline, {"rankd": rate})


def own_amount(label: str, unit: str, value: float, baseline: str, base: float,
               target: float | None = None) -> Measurement:
    """Memory or time of rankd's, against its own in another case."""
    return Measurement(label, unit, {"rankd": value}, quotient(value, base), False, target, baseline)


def amount(label: str, unit: str, value: float, target: float | None = None) -> Measurement:
    """Memory or time of rankd's that is compared with nothing."""
    return Measurement(label, unit, {"rankd": value}, None, False, target)
