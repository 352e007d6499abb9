"""Results as Markdown tables."""

from collections.abc import Iterable, Sequence

from .rows import Rate, Row

SERVERS = ("rankd", "Redis", "Valkey")


def number(value: float) -> str:
    """Three significant digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def table(headings: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, ["---"] * len(headings), *lines])


def results_table(rows: Sequence[Row]) -> str:
    return table(["Work", "Unit", *SERVERS, "Ratio", "Target"], map(_result_cells, rows))


def throughput_table(rows: Sequence[Row]) -> str:
    lines = ([row.label, *(_rate_cell(row.rates.get(name)) for name in SERVERS)] for row in rows if row.rates)
    return table(["Work", *SERVERS], lines)


def _result_cells(row: Row) -> list[str]:
    values = [number(row.values[name]) if name in row.values else "" for name in SERVERS]
    ratio = "" if row.ratio is None else f"{number(row.ratio)}×"
    if row.baseline:
        ratio += f" {row.baseline}"
    target = ""
    if row.target is not None:
        target = f"{'≥' if row.more_is_better else '≤'} {row.target:g}: "
        target += "met" if row.is_met() else "**missed**"
    return [row.label, row.unit, *values, ratio, target]


def _rate_cell(rate: Rate | None) -> str:
    return f"{number(rate.per_second)}/s, {number(rate.p99_ms)} ms" if rate else ""
