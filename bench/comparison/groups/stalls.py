"""Shows that a round of the loop does a bounded amount of background work."""

import socket
from collections.abc import Iterator
from operator import methodcaller

from ..lab import Lab
from ..load import Load, Work, member, random_entries
from ..measurements import Measurement, amount, own_amount
from ..server import HOST, PATIENCE, Failure, Server
from .periods import START_MS, begin_day


def stalls(lab: Lab) -> Iterator[Measurement]:
    """The longest wait of a client on another board during background work, and whether expiry keeps up."""
    n = lab.members
    with lab.attempt():
        views = max(2, n // 1000)
        yield own_amount(f"Midnight, with {views:,} views on a day of {n // 50:,}", "ms",
                         _wait_at_midnight(lab, views), "with one", _wait_at_midnight(lab, 1), 3)
    with lab.attempt():
        clients = 3 * n // 1000
        yield own_amount(f"A window of {n:,} rolls, with {clients:,} clients parked", "ms",
                         wait_while_a_window_rolls(lab, clients), "with one", wait_while_a_window_rolls(lab),
                         3)
    with lab.attempt():
        yield own_amount(f"{n:,} are removed by rank, under a view", "ms", _wait_for_removal(lab, True),
                         "with none", _wait_for_removal(lab, False), 3)
    yield from _long_commands(lab)
    with lab.server("rankd") as server:
        keys = 3 * n // 10
        work = Work(["ZADD brief:{count:0} 1 member;PEXPIRE brief:{count:0} 1"], connections=1, pipeline=512)
        Load(lab.load_program, server, work, "--jobs", str(keys)).finish()
        left = keys - int(server.info("stats")["expired_keys"])
        yield amount(f"Keys not yet expired after a burst of {keys:,} that live 1 ms", "keys", left)


def _long_commands(lab: Lab) -> Iterator[Measurement]:
    n = lab.members
    commands = {
        f"`COPY` of a grouped period of {n:,}": "COPY game@week archive",
        f"`COPY` of a grouped board of {n:,}": "COPY game twin",
        f"`ZUNIONSTORE` of two boards of {n:,}": "ZUNIONSTORE both 2 game archive",
        f"`ZINTERCARD` with `LIMIT 1`, and a set of {n:,}": "ZINTERCARD 2 game friends LIMIT 1",
        f"`LB.TOP` of {n:,} rows with `JOIN`": f"LB.TOP game {n} JOIN user:* name",
        f"`LB.AMONG` with a set of {n:,}": "LB.AMONG game 0 PLUS friends",
        f"`ZPOPMIN` of {n // 2:,}": f"ZPOPMIN both {n // 2}",
        f"`ZREMRANGEBYRANK` of half a grouped board of {n:,}": f"ZREMRANGEBYRANK archive 0 {n // 2}",
        f"`LB.ALTER` of a grouped board of {n:,} to `CAP 100`": "LB.ALTER game CAP 100",
    }
    with lab.attempt(), lab.server("rankd", f"--test-clock {START_MS}") as server:
        server.call("LB.CREATE game FIELDS n:int MODE ADD PERIODS week GROUPS guild:sum")
        player = member("count", 0)
        lab.fill([server], f"LB.SUBMIT game {player} {{random:{n}}} GROUP guild g{{random:1000}}", n)
        lab.fill([server], f"SADD friends {player}", n)
        for label, command in commands.items():
            yield amount(label, "ms", lab.longest_wait_ms(server, methodcaller("call", command)))
    with lab.attempt(), lab.server("rankd", f"--test-clock {START_MS}") as server:
        server.call("LB.CREATE game PERIODS day KEEP 3650")
        for day in range(3650):
            begin_day(server, day)
            server.call("ZADD game 1 regular")
        names = " ".join(f"player{number}" for number in range(1000))
        for command in ("ZREM", "LB.HIDE"):
            yield amount(f"`{command}` of 1,000 names, in 3,650 days", "ms",
                         lab.longest_wait_ms(server, methodcaller("call", f"{command} game {names}")))
    with lab.attempt(), lab.server("rankd") as server:
        lab.fill([server], "ZADD board:{count:0} 1 member", n)
        yield amount(f"`KEYS` among {n:,}", "ms",
                     lab.longest_wait_ms(server, methodcaller("call", "KEYS *7")))


def _wait_for_removal(lab: Lab, under_a_view: bool) -> float:
    n = lab.members
    with lab.server("rankd") as server:
        lab.fill([server], random_entries("board", n + 10), n + 10)
        if under_a_view:
            server.call("LB.VIEW view 1 board")
            server.expect("ZCARD view", n + 10)

        def remove(server: Server) -> None:
            server.expect(f"ZREMRANGEBYRANK board 0 {n - 1}", n)
            server.expect("ZCARD view" if under_a_view else "ZCARD board", 10)

        return lab.longest_wait_ms(server, remove)


def _wait_at_midnight(lab: Lab, views: int) -> float:
    members = lab.members // 50
    with lab.server("rankd", f"--test-clock {START_MS}") as server:
        server.call("LB.CREATE game MODE ADD PERIODS day")
        lab.fill([server], f"ZINCRBY game {{random:{members}}} {member('count', 0)}", members)
        lab.fill([server], "LB.VIEW view:{count:0} 1 game@day;ZCARD view:{count:0}", views)
        server.expect("ZCARD view:0", members)

        def pass_midnight(server: Server) -> None:
            begin_day(server, 1)
            server.expect(f"ZCARD view:{views - 1}", 0)

        return lab.longest_wait_ms(server, pass_midnight)


def wait_while_a_window_rolls(lab: Lab, parked_clients: int = 1) -> float:
    """A tenth of the members played on the second day too, and so stay."""
    n = lab.members
    with lab.server("rankd", f"--test-clock {START_MS}") as server:
        server.call("LB.CREATE game MODE ADD PERIODS last2d")
        for day, players in enumerate((n, n // 10)):
            begin_day(server, day)
            lab.fill([server], f"ZINCRBY game {{random:{n}}} {member('count', 0)}", players)
        clients = [socket.create_connection((HOST, server.port), PATIENCE) for _ in range(parked_clients)]

        def roll(server: Server) -> None:
            begin_day(server, 2)
            for client in clients:
                client.sendall(b"ZCARD game@last2d\r\n")
            if (answers := {client.recv(100) for client in clients}) != {b":%d\r\n" % (n // 10)}:
                raise Failure(f"the parked clients were answered {answers}")

        try:
            return lab.longest_wait_ms(server, roll)
        finally:
            for client in clients:
                client.close()
