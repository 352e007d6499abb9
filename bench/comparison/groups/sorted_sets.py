"""The commands that a Redis leaderboard lives on."""

from collections.abc import Iterator

from ..lab import Lab
from ..load import Work, random_entries
from ..rows import Row, cost, speed

# redis-benchmark fills each __rand_int__ by itself, so scores and members are unrelated.
ZADD = "ZADD board __rand_int__ p:__rand_int__"
ZINCRBY = "ZINCRBY board __rand_int__ p:__rand_int__"
ZREVRANK = "ZREVRANK board p:__rand_int__"


def core(lab: Lab) -> Iterator[Row]:
    """Sorted-set commands on one board with random scores, from `redis-benchmark -c 16 -P 32`."""
    n = lab.members
    with lab.servers() as servers:
        lab.fill(servers, random_entries("board", n), n)
        yield cost("Memory", "bytes/member", {s.name: s.data_bytes() / n for s in servers}, 0.75)
        for label, command, pipeline, target in [
            ("`ZREVRANK`", ZREVRANK, 32, 4),
            ("`ZSCORE`", "ZSCORE board p:__rand_int__", 32, 2),
            ("Top 10 with scores", "ZREVRANGE board 0 9 WITHSCORES", 32, 2.5),
            ("100 rows from mid-board", f"ZREVRANGE board {n // 2} {n // 2 + 99} WITHSCORES", 32, 2.5),
            ("`ZADD`", ZADD, 32, 4),
            ("`ZINCRBY`", ZINCRBY, 32, 4),
            ("`ZINCRBY`, not pipelined", ZINCRBY, 1, 1.15),
        ]:
            yield speed(label, lab.race(servers, Work([command], pipeline=pipeline, keyspace=n)), target)
        for server in servers:
            server.expect("ZCARD board", n)  # so the load named the members that were there


def union(lab: Lab) -> Iterator[Row]:
    """Storing the union of two boards that share half their members."""
    n = lab.members * 3 // 10
    with lab.servers() as servers:
        lab.fill(servers, random_entries("left", n), n)
        lab.fill(servers, random_entries("right", n, first=n // 2), n)
        work = Work(["ZUNIONSTORE both 2 left right"], connections=1, pipeline=1)
        yield speed(f"`ZUNIONSTORE` of two boards of {n:,}", lab.race(servers, work, share=0.5), 3)
        for server in servers:
            server.expect("ZCARD both", n + n // 2)
