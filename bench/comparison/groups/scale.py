"""More members, and more servers."""

import time
from collections.abc import Iterator

from ..lab import Lab
from ..load import Work, member, random_entries
from ..measurements import Measurement, cost, own_amount, own_cost
from ..server import Server, wait_until
from .sorted_sets import ZINCRBY, ZREVRANK


def replica(lab: Lab) -> Iterator[Measurement]:
    """What a replica costs its primary. The replica shares the load's core."""
    n = lab.members
    with (lab.server("rankd") as alone, lab.server("rankd") as primary,
          lab.server("rankd", core=lab.load_core) as follower):
        lab.fill([alone, primary], random_entries("board", n), n)
        copy_seconds(primary, follower, n)
        work = Work([ZINCRBY], keyspace=n)
        base, rate = lab.rates([(alone, work), (primary, work)])
        primary.expect("WAIT 1 60000", 1)
        yield own_cost("`ZINCRBY` with a replica", rate, "without", base, 1.2)


def large(lab: Lab) -> Iterator[Measurement]:
    """Ten times the members. The restart and the first copy are timed once each, against Redis."""
    n = 10 * lab.members
    with lab.server("rankd") as rankd, lab.server("Redis") as redis:
        servers = [rankd, redis]
        # Redis only has to save this board, which it does in score order however it was filled.
        in_order = f"ZADD board {{count:0}} {member('shuffled', n)}"
        lab.fill(servers, lambda server: random_entries("board", n) if server is rankd else in_order, n)
        with lab.attempt():
            yield from _growth(lab, rankd, n)
        yield cost(f"Restart on {n:,}", "s", {s.name: _restart_seconds(s, n) for s in servers}, 1 / 3)
        copies = {}
        for server in servers:
            with lab.server(server.name, core=lab.load_core) as follower:
                copies[server.name] = copy_seconds(server, follower, n)
        yield cost(f"A replica's first copy of {n:,}", "s", copies)


def _growth(lab: Lab, big: Server, members: int) -> Iterator[Measurement]:
    n = lab.members
    baseline = f"at {n:,}"
    with lab.server("rankd") as usual:
        lab.fill([usual], random_entries("board", n), n)
        size = big.data_bytes() / members
        yield own_amount(f"Memory at {members:,}", "bytes/member", size, baseline, usual.data_bytes() / n,
                         1.2)
        for command in (ZREVRANK, ZINCRBY):
            base, rate = lab.rates([(usual, Work([command], keyspace=n)),
                                    (big, Work([command], keyspace=members))])
            yield own_cost(f"`{command.split()[0]}` at {members:,}", rate, baseline, base, 2)


def _restart_seconds(server: Server, members: int) -> float:
    server.call("SAVE")
    server.kill()
    started = time.monotonic()
    server.start()
    server.expect("ZCARD board", members)
    return time.monotonic() - started


def copy_seconds(primary: Server, follower: Server, members: int) -> float:
    started = time.monotonic()
    follower.call(f"REPLICAOF 127.0.0.1 {primary.port}")
    wait_until(lambda: follower.info("replication")["master_link_status"] == "up", "the first copy")
    follower.expect("ZCARD board", members)
    return time.monotonic() - started
