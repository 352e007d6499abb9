"""Starts real programs on free loopback ports, and stops them when the test ends.

RANKD_BUILD_DIR names the directory that holds rankd and rankctl; the default is build/.
RANKD_TEST_IO_THREADS gives io-threads to every rankd whose test does not.
"""

import contextlib
import http.client
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import redis

SOURCE_DIR = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ.get("RANKD_BUILD_DIR", SOURCE_DIR / "build")).resolve()
IO_THREADS = os.environ.get("RANKD_TEST_IO_THREADS")
HOST = "127.0.0.1"
PATIENCE = 60  # seconds; only a failing test waits this long


def free_port():
    """A port that the system will give nobody else for a minute, since a closed connection lingers on it.

    A server can still take it by number, as all of them set SO_REUSEADDR.
    """
    with socket.create_server((HOST, 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]


def replace_numbers(text, changes):
    """Fits an example file to a test: each number in `changes` must be there, and is replaced."""
    assert changes.keys() <= {int(number) for number in re.findall(r"\d+", text)}
    return re.sub(r"\d+", lambda match: str(changes.get(int(match[0]), match[0])), text)


def wait_until(condition, what):
    """Polls until `condition` gives something true, and returns that. A lost connection counts as not yet."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            if result := condition():
                return result
        except (ConnectionError, redis.ConnectionError):
            pass
        time.sleep(0.02)
    raise AssertionError(f"gave up waiting for {what}")


def run(*command, **options):
    """Runs a program to its end and returns what it printed. It must succeed."""
    options.setdefault("timeout", PATIENCE)
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} ended with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def fetch(port, path, method="GET", **options):
    """Makes one HTTP request, and returns the status and the body."""
    with contextlib.closing(http.client.HTTPConnection(HOST, port, timeout=PATIENCE)) as connection:
        connection.request(method, path, **options)
        response = connection.getresponse()
        return response.status, response.read().decode()


def scrape(port):
    """The samples at /metrics, by name and labels."""
    lines = fetch(port, "/metrics")[1].splitlines()
    return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if line[0] != "#")}


class Service:
    """A program that listens on `port`. After `stop` or `kill`, `start` runs it again."""

    def __init__(self, command, port, directory):
        self.command = [str(word) for word in command]
        if IO_THREADS and str(BUILD_DIR / "rankd") in self.command and "--io-threads" not in self.command:
            self.command += ["--io-threads", IO_THREADS]
        self.port = port
        self.directory = directory
        self.process = None

    def start(self):
        with open(self.directory / "output.log", "ab") as log:
            self.process = subprocess.Popen(self.command, cwd=self.directory, stdin=subprocess.DEVNULL,
                                            stdout=log, stderr=log)
        wait_until(self._listens, f"{self.command[0]} to listen")

    def stop(self):
        """Sends SIGTERM and returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        return (self.directory / "output.log").read_text(errors="replace")

    def _listens(self):
        if self.process.poll() is not None:
            raise AssertionError(f"{self.command} ended with {self.process.returncode}:\n{self.log()}")
        socket.create_connection((HOST, self.port)).close()
        return True


class TestCase(unittest.TestCase):
    def make_directory(self):
        directory = tempfile.TemporaryDirectory(prefix="rankd-test-")
        self.addCleanup(directory.cleanup)
        return Path(directory.name)

    def start(self, command, port, directory=None):
        """Runs any program that listens on `port`, in `directory` or a new one."""
        service = Service(command, port, directory or self.make_directory())
        self.addCleanup(lambda: service.process and service.kill())
        service.start()
        return service

    def start_rankd(self, *settings, config=None, program=BUILD_DIR / "rankd"):
        """Runs rankd with flags such as "--appendonly", "no", and with `config` as its file's text."""
        port = free_port()
        directory = self.make_directory()
        command = [program]
        if config is not None:
            command.append(directory / "rankd.conf")
            command[-1].write_text(config)
        server = self.start([*command, "--port", port, *settings], port, directory)
        self.addCleanup(self._expect_clean_exit, server)
        return server

    def connect(self, service, **options):
        """A redis-py client that decodes replies."""
        client = redis.Redis(HOST, service.port, decode_responses=True, socket_timeout=PATIENCE, **options)
        self.addCleanup(client.connection_pool.disconnect)
        return client

    def _expect_clean_exit(self, server):
        # This is where a crash or a sanitizer's report fails the test.
        killed_by_test = server.process.poll() == -signal.SIGKILL
        if not killed_by_test:
            self.assertEqual(server.stop(), 0, server.log())
