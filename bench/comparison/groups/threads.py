"""How much of a request's cost I/O threads take off the thread that owns the data."""

import statistics
from collections.abc import Iterator
from contextlib import ExitStack

from ..lab import Lab
from ..load import Load, Work, member, random_entries
from ..measurements import Measurement, cost, own_amount
from ..server import Server

SETTINGS = "--io-threads 2"


def threads(lab: Lab) -> Iterator[Measurement]:
    """The owning thread's CPU for `ZINCRBY` from 256 clients. The I/O threads share the load's core."""
    n = lab.members
    work = Work([f"ZINCRBY board {{random:{n}}} {member('random', n)}"], connections=256, pipeline=1)

    def nanoseconds_each(server: Server) -> float:
        before = server.main_thread_cpu_seconds()
        sample = Load(lab.load_program, server, work, "--ms", str(round(lab.seconds * 1000))).finish()
        server.settle()
        return (server.main_thread_cpu_seconds() - before) / sample.jobs * 1e9

    with ExitStack() as stack:
        servers = [stack.enter_context(lab.server(name, settings))
                   for name, settings in (("rankd", ""), ("rankd", SETTINGS), ("Valkey", SETTINGS))]
        lab.fill(servers, random_entries("board", n), n)
        for server in servers[1:]:
            server.pin({lab.load_core})
            server.pin_main_thread()
        rounds = [[nanoseconds_each(server) for server in servers] for _ in range(lab.rounds)]
        alone, rankd, valkey = (statistics.median(costs) for costs in zip(*rounds))
        label = "The owning thread's cost with `io-threads 2`"
        yield cost(label, "CPU ns", {"rankd": rankd, "Valkey": valkey})
        yield own_amount(label, "CPU ns", rankd, "the cost with one thread", alone, 0.25)
