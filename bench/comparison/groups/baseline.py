"""Whether plain boards have become slower or larger."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..lab import Lab
from ..load import Work, member, random_entries
from ..measurements import Measurement, own_amount, own_cost
from ..server import Server
from .sorted_sets import ZINCRBY, core_loads

NAME = "the baseline"
TOLERANCE = 1.03


def baseline(lab: Lab) -> Iterator[Measurement]:
    """Plain boards, side by side with the rankd that --baseline names."""
    n = lab.members
    anyone = member("random", n)
    with lab.attempt(), _both(lab) as servers:
        lab.fill(servers, random_entries("board", n), n)
        yield _memory("Memory", servers, n)
        for label, work, _ in core_loads(n):
            with lab.attempt():
                yield _cost(lab, servers, label, work)
        yield _cost(lab, servers, "`ZINCRBY`, not pipelined", Work([ZINCRBY], pipeline=1, keyspace=n))
        yield _cost(lab, servers, "`LB.GET`", Work([f"LB.GET board {anyone}"]))
        yield _cost(lab, servers, "`LB.SUBMIT`", Work([f"LB.SUBMIT board {anyone} {{random:{n}}} MODE ADD"]))
    with lab.attempt(), _both(lab) as servers:
        size = n // 10
        lab.fill(servers, random_entries("left", size), size)
        lab.fill(servers, random_entries("right", size, first=size // 2), size)
        yield _cost(lab, servers, f"`ZUNIONSTORE` of two boards of {size:,}",
                    Work(["ZUNIONSTORE both 2 left right"], connections=1, pipeline=1))
    with lab.attempt(), _both(lab) as servers:
        boards = n // 5
        entries = " ".join(f"{{random:{1_000_000 + i}}} {member('count', i * boards)}" for i in range(10))
        lab.fill(servers, f"ZADD board:{{count:0}} {entries}", boards)
        yield _memory(f"Memory for {boards:,} boards of ten", servers, 10 * boards)


@contextmanager
def _both(lab: Lab) -> Iterator[tuple[Server, Server]]:
    with lab.server("baseline") as old, lab.server("rankd") as new:
        yield old, new


def _memory(label: str, servers: tuple[Server, Server], members: int) -> Measurement:
    old, new = (server.data_bytes() / members for server in servers)
    return own_amount(label, "bytes/member", new, NAME, old, TOLERANCE)


def _cost(lab: Lab, servers: tuple[Server, Server], label: str, work: Work) -> Measurement:
    old, new = lab.paired_rates((servers[0], work), (servers[1], work))
    return own_cost(label, new, NAME, old, TOLERANCE)
