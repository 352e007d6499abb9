"""Periods and windows, against the dated keys and unions that stand in for them in Redis."""

from collections.abc import Iterator, Sequence

from ..lab import Lab
from ..load import Work, member, random_entries
from ..measurements import Measurement, cost, speed
from ..server import Server

START_MS = 1_767_268_800_000  # noon on 1 January 2026
DAY_MS = 86_400_000


def periods(lab: Lab) -> Iterator[Measurement]:
    """Boards with periods, against the commands that a peer needs for the same answer."""
    for case in (_four_periods, _last_week, _leaving_bucket):
        with lab.attempt(), lab.servers(rankd_settings=f"--test-clock {START_MS}") as servers:
            yield case(lab, servers)


def begin_day(rankd: Server, day: int) -> None:
    rankd.call(f"CONFIG SET test-clock {START_MS + day * DAY_MS}")


def _fill_day(lab: Lab, servers: Sequence[Server], day: int, count: int, first: int) -> None:
    begin_day(servers[0], day)
    entry = f"{{random:{lab.members}}} {member('count', first)}"
    lab.fill(servers, lambda s: f"ZINCRBY {'game' if s.name == 'rankd' else f'day:{day}'} {entry}", count)


def _four_periods(lab: Lab, servers: Sequence[Server]) -> Measurement:
    n = lab.members
    rankd, *peers = servers
    keys = ["day:0", "week", "month", "all"]
    rankd.call("LB.CREATE game MODE ADD PERIODS day,week,month,all")
    _fill_day(lab, servers, 0, n, first=0)
    lab.fill(peers, ";".join(f"COPY day:0 {key}" for key in keys[1:]), 1)

    step, anyone = f"{{random:{n}}}", member("random", n)
    transaction = ";".join(["MULTI", *(f"ZINCRBY {key} {step} {anyone}" for key in keys), "EXEC"])
    rates = lab.race(servers, Work([f"LB.SUBMIT game {anyone} {step}"]), Work([transaction]))
    rankd.expect("ZCARD game@month", n)
    return speed("`LB.SUBMIT` to four periods (peers: `MULTI`)", rates, 3)


def _last_week(lab: Lab, servers: Sequence[Server]) -> Measurement:
    """A quarter of the members play on each day, half of whom also played the day before."""
    eighth = lab.members // 8
    rankd, *peers = servers
    rankd.call("LB.CREATE game MODE ADD PERIODS last7d")
    for day in range(7):
        _fill_day(lab, servers, day, 2 * eighth, first=day * eighth)

    entry = f"{{random:{lab.members}}} {member('random', 8 * eighth)}"
    days = " ".join(f"day:{day}" for day in range(7))
    job = f"ZINCRBY game {entry};ZREVRANGE game@last7d 0 9 WITHSCORES"
    peer_job = f"ZINCRBY day:6 {entry};ZUNIONSTORE week 7 {days};ZREVRANGE week 0 9 WITHSCORES"
    rates = lab.race(servers, Work([job], 1, 1), Work([peer_job], 1, 1), share=0.5)
    rankd.expect("ZCARD game@last7d", 8 * eighth)
    for peer in peers:
        peer.expect("ZCARD week", 8 * eighth)
    return speed("A write, then the top 10 of the last seven days", rates)


def _leaving_bucket(lab: Lab, servers: Sequence[Server]) -> Measurement:
    """A tenth of the members played on the second day too, and so stay."""
    n = lab.members
    rankd, *peers = servers
    rankd.call("LB.CREATE game MODE ADD PERIODS last2d")
    _fill_day(lab, servers, 0, n, first=0)
    _fill_day(lab, servers, 1, n // 10, first=0)
    lab.fill(peers, random_entries("window", n), n)

    def move_window(server: Server) -> None:
        if server is rankd:
            begin_day(server, 2)
            server.expect("ZCARD game@last2d", n // 10)
        else:
            server.call("UNLINK day:0 window")
            server.expect("ZUNIONSTORE window 2 day:1 day:2", n // 10)

    waits = {server.name: lab.longest_wait_ms(server, move_window) for server in servers}
    return cost(f"Longest wait while {n:,} entries leave a window", "ms", waits)
