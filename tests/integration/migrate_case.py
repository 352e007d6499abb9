"""What the tests of migration share: a real Redis beside rankd, and a follower that runs meanwhile.

The Redis is the program in RANKD_REDIS_SERVER, or else Debian's.
"""

import os
import signal
import subprocess

import harness
from rankctl_case import RankctlCase

REDIS = os.environ.get("RANKD_REDIS_SERVER", "redis-server")


def contents(client, match="*"):
    """Every key that has something in it, in a form that does not depend on the order of ties."""
    read = {
        "zset": lambda key: dict(client.zrange(key, 0, -1, withscores=True)),
        "string": lambda key: [client.get(key)],
        "hash": client.hgetall,
        "set": client.smembers,
    }
    kinds = {key: client.type(key) for key in client.keys(match)}
    values = {key: read[kind](key) for key, kind in kinds.items() if kind in read}
    return {key: (value, client.ttl(key) > 0) for key, value in values.items() if value}


class Follower:
    """A running `rankctl migrate --follow`."""

    def __init__(self, command, directory):
        self.path = directory / "follower.log"
        self.paused = False
        with open(self.path, "wb") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def output(self):
        return self.path.read_text()

    def await_output(self, text, times=1):
        harness.wait_until(lambda: self.process.poll() or self.output().count(text) >= times, text)
        assert self.output().count(text) >= times, self.output()

    def stop(self, stop_signal=signal.SIGINT, status=0):
        self.process.send_signal(stop_signal)
        # A SIGCONT that arrives during a sanitizer's leak check, which stops the process, hangs that check.
        if self.paused:
            self.resume()
        assert self.process.wait(harness.PATIENCE) == status, self.output()
        return self.output()

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        self.paused = True

    def resume(self):
        self.paused = False
        self.process.send_signal(signal.SIGCONT)

    def kill(self):
        self.process.kill()
        self.process.wait()


class MigrateCase(RankctlCase):
    maxDiff = 4000

    def setUp(self):
        super().setUp()
        self.use_source(self.start_redis())

    def start_redis(self, *settings, program=REDIS):
        port = harness.free_port()
        return self.start([program, "--bind", harness.HOST, "--port", port, "--save", "",
                           "--repl-diskless-sync-delay", 0, *settings], port)

    def use_source(self, origin):
        self.origin = origin
        self.redis = self.connect(origin, encoding_errors="surrogateescape")
        self.url = f"redis://{harness.HOST}:{origin.port}"

    def migrate(self, *options, **expectations):
        return self.rankctl("migrate", "--from", self.url, *options, **expectations)

    def verify(self, *options, **expectations):
        return self.rankctl("verify", "--from", self.url, *options, **expectations)

    def start_follower(self, command):
        follower = Follower(command, self.make_directory())
        self.addCleanup(follower.kill)
        follower.await_output("Following")
        return follower

    def follow(self, *options):
        """Returns once the first copy is in."""
        return self.start_follower(self.command("migrate", "--follow", "--from", self.url, *options))

    def assert_same(self, match="*"):
        self.assertEqual(contents(self.db), contents(self.redis, match))
