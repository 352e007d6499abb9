"""The commands that a Redis leaderboard lives on."""

import random
from collections.abc import Iterator

from ..lab import Lab
from ..load import Work, member, random_entries
from ..measurements import Measurement, cost, speed, speed_by_the_clock

# redis-benchmark fills each __rand_int__ by itself, so scores and members are unrelated.
ZADD = "ZADD board __rand_int__ p:__rand_int__"
ZINCRBY = "ZINCRBY board __rand_int__ p:__rand_int__"
ZREVRANK = "ZREVRANK board p:__rand_int__"
TOP_TEN = "ZREVRANGE board 0 9 WITHSCORES"


def core_loads(n: int) -> list[tuple[str, Work, float]]:
    """For a board of `n`: each load's label, the load, and its target against the peers."""
    increment = f"ZINCRBY board {{random:{n}}} {member('random', n)}"
    offsets = random.Random(1).sample(range(n - 99), n // 100)
    return [
        ("`ZREVRANK`", Work([ZREVRANK], keyspace=n), 7),
        ("`ZSCORE`", Work(["ZSCORE board p:__rand_int__"], keyspace=n), 3),
        ("Top 10 with scores", Work([TOP_TEN], keyspace=n), 3),
        ("100 rows at a random offset",
         Work([f"ZREVRANGE board {first} {first + 99} WITHSCORES" for first in offsets[:10_000]]), 4),
        ("`ZADD`", Work([ZADD], keyspace=n), 5),
        ("`ZINCRBY`", Work([ZINCRBY], keyspace=n), 5),
        ("Top 10, with one write in ten", Work([*[TOP_TEN] * 9, increment]), 3),
    ]


def core(lab: Lab) -> Iterator[Measurement]:
    """Sorted-set commands on one board with random scores, from 16 clients with pipelines of 32."""
    n = lab.members
    with lab.servers() as servers:
        lab.fill(servers, random_entries("board", n), n)
        yield cost("Memory", "bytes/member", {s.name: s.data_bytes() / n for s in servers}, 0.75)
        for label, work, target in core_loads(n):
            with lab.attempt():
                yield speed(label, lab.race(servers, work), target)
        for clients, who in ((16, "16 clients"), (1, "1 client"), (256, "256 clients")):
            with lab.attempt():
                rates = lab.race(servers, Work([ZINCRBY], clients, pipeline=1, keyspace=n))
                if clients == 16:
                    yield speed("`ZINCRBY`, not pipelined", rates, 1.6)
                yield speed_by_the_clock(f"`ZINCRBY`, not pipelined, by the clock: {who}", rates, 1)
        for server in servers:
            server.expect("ZCARD board", n)  # This shows that the loads named the members that were there.


def union(lab: Lab) -> Iterator[Measurement]:
    """Storing the union of two boards that share half their members."""
    n = lab.members * 3 // 10
    with lab.servers() as servers:
        lab.fill(servers, random_entries("left", n), n)
        lab.fill(servers, random_entries("right", n, first=n // 2), n)
        work = Work(["ZUNIONSTORE both 2 left right"], connections=1, pipeline=1)
        yield speed(f"`ZUNIONSTORE` of two boards of {n:,}", lab.race(servers, work, share=0.5), 3)
        for server in servers:
            server.expect("ZCARD both", n + n // 2)
