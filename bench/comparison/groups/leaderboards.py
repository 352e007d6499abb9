"""Shows that no rank query walks over a tie."""

from collections.abc import Iterator

from ..lab import Lab
from ..load import Work, member
from ..measurements import Measurement, own_cost
from ..server import Server

SHARE = 0.3


def leaderboards(lab: Lab) -> Iterator[Measurement]:
    """`LB.` commands against the nearest `Z` command on the same board, however many members tie."""
    n = lab.members
    for ties, scores in (("all distinct", n), ("100 scores", 100), ("one score", 1)):
        with lab.attempt(), lab.server("rankd") as server:
            lab.fill([server], f"ZADD board {{shuffled:{scores}}} {member('count', 0)}", n)
            yield from _reads(lab, server, ties, f"{{random:{scores}}}")
            # Steps of 1 keep a tied board tied.
            yield _submit(lab, server, ties, f"{{random:{n}}}" if scores == n else "1")


def _reads(lab: Lab, server: Server, ties: str, score: str) -> Iterator[Measurement]:
    anyone = member("random", lab.members)
    _, name, middle, time = server.call(f"LB.TOP board 1 OFFSET {lab.members // 2} EXACTTIME").split()
    cursor = f"{middle} {time} {name}"
    queries = [
        ("`LB.GET`", f"LB.GET board {anyone}", 1.5),
        ("`LB.GET`, competition", f"LB.GET board {anyone} RANKS COMPETITION", 1.5),
        ("`LB.GET`, dense", f"LB.GET board {anyone} RANKS DENSE", 1.5),
        ("`LB.RANKOF`, dense", f"LB.RANKOF board {score} RANKS DENSE", None),
        ("`LB.COUNT`", f"LB.COUNT board * {score}", None),
        ("`LB.PERCENTILE`", f"LB.PERCENTILE board {anyone}", None),
        ("`LB.AROUND` 5, competition", f"LB.AROUND board {anyone} 5 RANKS COMPETITION", None),
        ("`LB.TOP` 10 after a cursor, dense", f"LB.TOP board 10 AFTER {cursor} RANKS DENSE", None),
    ]
    jobs = [f"ZREVRANK board {anyone}", *(job for _, job, _ in queries)]
    base, *rates = lab.rates([(server, Work([job])) for job in jobs], SHARE)
    for (label, _, target), rate in zip(queries, rates):
        yield own_cost(f"{label}; {ties}", rate, "`ZREVRANK`", base, target)


def _submit(lab: Lab, server: Server, ties: str, step: str) -> Measurement:
    anyone = member("random", lab.members)
    jobs = [f"ZINCRBY board {step} {anyone}", f"LB.SUBMIT board {anyone} {step} MODE ADD"]
    base, rate = lab.rates([(server, Work([job])) for job in jobs], SHARE)
    return own_cost(f"`LB.SUBMIT`; {ties}", rate, "`ZINCRBY`", base, 2)
