"""The two programs that make load: redis-benchmark, and rankd_load (see bench/load/job.h)."""

import csv
import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .server import PATIENCE, Failure, Server


@dataclass(frozen=True)
class Sample:
    jobs: int
    seconds: float
    p99_ms: float
    longest_ms: float
    p999_ms: float | None = None  # redis-benchmark does not report it


@dataclass(frozen=True)
class Work:
    """Jobs for rankd_load, taken in turn; or, with `keyspace` as its -r, one command for redis-benchmark."""
    jobs: Sequence[str]
    connections: int = 16
    pipeline: int = 32
    keyspace: int | None = None
    options: Sequence[str] = ()  # further flags for whichever program it is


def member(source: str, n: int) -> str:
    """The pattern for names like those that redis-benchmark makes of p:__rand_int__."""
    return f"p:{{{source}:{n}:padded}}"


def random_entries(key: str, members: int, first: int = 0) -> str:
    """The job that fills a board, with scores from the range that redis-benchmark draws on."""
    return f"ZADD {key} {{random:{members}}} {member('count', first)}"


def run_redis_benchmark(server: Server, work: Work, commands: int) -> Sample:
    """Sends about that many commands. redis-benchmark itself fails at the first error reply."""
    batch = work.connections * work.pipeline
    commands = max(1, commands // batch) * batch
    options = f"-p {server.port} -c {work.connections} -P {work.pipeline} -r {work.keyspace} -n {commands}"
    result = subprocess.run(["redis-benchmark", "--csv", *options.split(), *work.options,
                             *work.jobs[0].split()], capture_output=True, text=True, timeout=PATIENCE)
    if result.returncode != 0:
        raise Failure(f"redis-benchmark on {server.name}: {result.stderr.strip()}")
    row = next(csv.DictReader(result.stdout.splitlines()))
    seconds = max(commands / float(row["rps"]), 0.001)  # it counts whole milliseconds
    return Sample(commands, seconds, float(row["p99_latency_ms"]), float(row["max_latency_ms"]))


class Load:
    """A run of rankd_load, which has connected by the time that the constructor returns."""

    def __init__(self, program: Path, server: Server, work: Work, *options: str) -> None:
        self._description = f"{work.jobs[0]:.200} on {server.name}"
        shape = f"--port {server.port} --connections {work.connections} --pipeline {work.pipeline}"
        self._process = subprocess.Popen([program, *shape.split(), *work.options, *options, *work.jobs],
                                         text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                         stderr=subprocess.PIPE)
        assert self._process.stdout
        self._process.stdout.readline()

    def finish(self) -> Sample:
        """Waits for it to reach its limit."""
        self._process.wait()
        return self.stop()

    def stop(self) -> Sample:
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._process.stdin.close()
        with self._process:
            output, errors = self._process.stdout.read(), self._process.stderr.read()
        if self._process.returncode != 0:
            raise Failure(f"{self._description}: {errors.strip()}")
        return Sample(**json.loads(output))
