"""Moving in from a live Redis."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..lab import Lab
from ..load import Load, Work, member, random_entries
from ..measurements import Measurement, amount, cost, own_amount
from ..server import HOST, Failure, Server, proc_bytes, process_cpu_seconds, wait_until
from .scale import copy_seconds


def migrate(lab: Lab) -> Iterator[Measurement]:
    """`rankctl migrate --follow`. The source has one core; rankctl, rankd and the load share the other."""
    n = lab.members
    with lab.server("Redis") as source, lab.server("rankd", core=lab.load_core) as rankd:
        lab.fill([source], random_entries("board", n), n)
        with lab.server("Redis", core=lab.load_core) as replica:
            replica_seconds = copy_seconds(source, replica, n)
        source.settle()

        started = time.monotonic()
        with _following(lab, source, rankd) as (pid, await_answer):
            await_answer("ZCARD board", str(n))
            yield cost(f"The first copy of {n:,} (Redis: a replica's)", "s",
                       {"rankd": time.monotonic() - started, "Redis": replica_seconds}, 1)

            def follow(seconds: float) -> tuple[int, float]:
                """Returns the number of writes, and how long rankd needed for the last after they ended."""
                work = Work([f"ZINCRBY board {{random:{n}}} {member('random', n)}"])
                sample = Load(lab.load_program, source, work, "--ms", str(round(seconds * 1000))).finish()
                ended = time.monotonic()
                await_answer("ZSCORE marker last", source.call("ZINCRBY marker 1 last"))
                return sample.jobs, time.monotonic() - ended

            def clocks() -> tuple[float, float, float]:
                return source.cpu_seconds(), process_cpu_seconds(pid), rankd.cpu_seconds()

            follow(lab.rounds * lab.seconds)
            early_bytes, before = _resident_bytes(pid), clocks()
            writes, lag = follow(4 * lab.rounds * lab.seconds)
            theirs, *ours = ((after - start) / writes * 1e9 for start, after in zip(before, clocks()))
            for name, nanoseconds in zip(("rankctl", "rankd"), ours):
                yield own_amount(f"Following pipelined `ZINCRBY`: {name}", "CPU ns", nanoseconds,
                                 "the source", theirs, 1)
            yield amount(f"Lag after {writes:,} writes at the source's full rate", "ms", lag * 1000)
            yield own_amount("rankctl's memory after them", "MiB", _resident_bytes(pid) / 2 ** 20,
                             "before them", early_bytes / 2 ** 20, 1.1)


def _resident_bytes(pid: int) -> int:
    return proc_bytes(Path(f"/proc/{pid}/smaps_rollup"), "Rss")


@contextmanager
def _following(lab: Lab, source: Server, rankd: Server) -> Iterator[tuple[int, Callable[[str, str], None]]]:
    """Runs rankctl. Gives its process id, and a function that waits for an answer of rankd's."""
    command = [str(lab.rankctl), "--port", str(rankd.port), "migrate", "--follow",
               "--from", f"redis://{HOST}:{source.port}"]
    with (tempfile.TemporaryFile("w+") as output,
          subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process):

        def await_answer(question: str, answer: str) -> None:
            wait_until(lambda: rankd.call(question) == answer or process.poll() is not None, question)
            if process.poll() is not None:
                output.seek(0)
                raise Failure(f"rankctl has ended: {output.read()}")

        try:
            yield process.pid, await_answer
        finally:
            process.kill()
