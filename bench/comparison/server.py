"""A server under measurement, and what the kernel knows about it."""

import ctypes
import os
import socket
import subprocess
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

PEERS = ("Redis", "Valkey")
HOST = "127.0.0.1"
PATIENCE = 60  # seconds; a server that hangs costs the run no more than this


class Failure(Exception):
    """A measurement could not be made, or would have been of the wrong thing."""


def wait_until(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise Failure(f"gave up waiting for {what}")
        time.sleep(0.01)


def proc_bytes(path: Path, field: str) -> int:
    """Reads a line such as "Rss: 12 kB". A process that has just ended has no memory."""
    try:
        lines = path.read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith(field + ":"))


def free_port() -> int:
    """A closed connection is left to linger on the port, so that the next call cannot give it again."""
    with socket.create_server((HOST, 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return int(probe.getsockname()[1])


def process_cpu_seconds(pid: int) -> float:
    """Of all the threads of a running process, and of its children that have ended."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise Failure(f"process {pid} has ended")
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children_ticks = int(fields[13]) + int(fields[14])
    return time.clock_gettime(clock.value) + children_ticks / os.sysconf("SC_CLK_TCK")


class Server:
    def __init__(self, name: str, command: Sequence[str], directory: Path, core: int) -> None:
        self.port = free_port()
        self.name = name
        self.core = core
        self._command = [*command, "--port", str(self.port), "--bind", HOST, "--dir", str(directory)]
        self._log = directory.with_suffix(".log")
        self.start()
        self._empty_bytes = self._resident_bytes()

    def start(self) -> None:
        """Returns once the server has loaded its data and answers."""
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(["taskset", "--cpu-list", str(self.core), *self._command],
                                             stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self._proc = Path(f"/proc/{self._process.pid}")
        try:
            wait_until(lambda: self._redis_cli("DBSIZE").returncode == 0, f"{self.name} to start")
        except BaseException:
            self.kill()
            raise

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def call(self, command: str, *whole_arguments: str) -> str:
        """The command is split at spaces, and the arguments that follow it are not."""
        result = self._redis_cli(command, *whole_arguments)
        if result.returncode != 0:
            raise Failure(f"{self.name} refused {command}: {result.stdout}{result.stderr}".strip())
        return result.stdout.strip()

    def expect(self, command: str, expected: object) -> None:
        if (reply := self.call(command)) != str(expected):
            raise Failure(f"{self.name} answered {command} with {reply}, not {expected}")

    def info(self, section: str) -> dict[str, str]:
        lines = self.call(f"INFO {section}").splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    def pin(self, cores: Collection[int]) -> None:
        for thread in (self._proc / "task").iterdir():
            os.sched_setaffinity(int(thread.name), cores)

    def pin_main_thread(self) -> None:
        os.sched_setaffinity(self._process.pid, {self.core})

    def settle(self) -> None:
        """Waits for the work that commands left behind, so that it is counted and disturbs no other turn."""
        def is_idle() -> bool:
            before = self.cpu_seconds()
            time.sleep(0.02)
            return self.cpu_seconds() - before < 0.002 and not self._children()
        wait_until(is_idle, f"{self.name} to fall idle")

    def cpu_seconds(self) -> float:
        self._require_running()
        return process_cpu_seconds(self._process.pid)

    def main_thread_cpu_seconds(self) -> float:
        """Of the thread that owns the data, which in every server here is the process's first."""
        self._require_running()
        return int((self._proc / "task" / self._proc.name / "schedstat").read_text().split()[0]) / 1e9

    def data_bytes(self) -> int:
        """Resident memory beyond what the server had when it was empty."""
        if self.name in PEERS:
            self.call("MEMORY PURGE")  # spares waiting until jemalloc gives pages back by itself
        self.settle()
        return self._resident_bytes() - self._empty_bytes

    def child_bytes(self) -> int:
        """The memory that a forked child no longer shares with the server."""
        return sum(proc_bytes(Path(f"/proc/{child}/smaps_rollup"), "Private_Dirty")
                   for child in self._children())

    def reset_peak_bytes(self) -> int:
        """Has the kernel forget the most that the server has had resident, and returns what it has now."""
        (self._proc / "clear_refs").write_text("5")
        return self.peak_bytes()

    def peak_bytes(self) -> int:
        return proc_bytes(self._proc / "status", "VmHWM")

    def is_saving(self) -> bool:
        info = self.info("persistence")
        if info["rdb_last_bgsave_status"] != "ok":
            raise Failure(f"{self.name} could not save:\n{self._log.read_text()}")
        return info["rdb_bgsave_in_progress"] == "1"

    def _resident_bytes(self) -> int:
        return proc_bytes(self._proc / "smaps_rollup", "Rss")

    def _children(self) -> list[str]:
        return (self._proc / "task" / self._proc.name / "children").read_text().split()

    def _require_running(self) -> None:
        if self._process.poll() is not None:
            raise Failure(f"{self.name} has ended:\n{self._log.read_text()}")

    def _redis_cli(self, command: str, *whole_arguments: str) -> subprocess.CompletedProcess[str]:
        self._require_running()
        return subprocess.run(["redis-cli", "-e", "-p", str(self.port), *command.split(), *whole_arguments],
                              capture_output=True, text=True, timeout=PATIENCE)
