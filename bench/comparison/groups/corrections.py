"""What history costs, and that a correction does not grow with the board."""

from collections.abc import Iterator

from ..lab import Lab
from ..load import Work, member
from ..measurements import Measurement, amount, own_cost
from ..server import Server
from .contests import PLAIN

WRITES_EACH = 3


def corrections(lab: Lab) -> Iterator[Measurement]:
    """Boards with `HISTORY`, where each member has three writes. The corrections run once, not in rounds."""
    n = lab.members
    with lab.server("rankd") as plain, lab.server("rankd") as large, lab.server("rankd") as small:
        plain.call(PLAIN)
        for server in (large, small):
            server.call(f"{PLAIN} HISTORY 7d")
        sizes = {small: n // 10, large: n}
        lab.fill([plain, large], _write(n), WRITES_EACH * n)
        lab.fill([small], _write(sizes[small]), WRITES_EACH * sizes[small])
        yield amount("Memory of a remembered write", "bytes",
                     (large.data_bytes() - plain.data_bytes()) / (WRITES_EACH * n), 40)
        with lab.attempt():
            yield from _growth(lab, sizes)

        work = Work([f"LB.SUBMIT game {member('random', n)} {{random:{n}}}"])
        base, rate = lab.rates([(plain, work), (large, work)])
        yield own_cost("A submit with `HISTORY`", rate, "a plain submit", base, 1.6)


def _write(members: int) -> str:
    return f"ZINCRBY game {{random:{members}}} {member('shuffled', members)}"


def _growth(lab: Lab, sizes: dict[Server, int]) -> Iterator[Measurement]:
    fewer, more = sizes.values()
    baseline = f"at {fewer:,}"

    # The k-th member in shuffled order made write number k.
    count = fewer // 2
    for pattern in ("LB.REVOKE game {0} {{count:1}}", "LB.RENAME game {0} new:{0}", "LB.FORGET game new:{0}"):
        base, rate = (lab.rate_of_one_pass(server, pattern.format(member("shuffled", size)), count)
                      for server, size in sizes.items())
        yield own_cost(f"`{pattern.split()[0]}` at {more:,}", rate, baseline, base, 2)
        for server, size in sizes.items():
            if "REVOKE" in pattern:
                server.expect(f"LB.REVOKE game p:{0:012} 1", 0)  # The load has revoked it already.
            server.expect("ZCARD game", size - count if "FORGET" in pattern else size)

    for server, size in sizes.items():
        lab.fill([server], _write(size), count)  # This brings back those who were forgotten.
    base, rate = lab.rates([
        (server, Work([f"ZINCRBY game {{random:{size}}} {member('random', size)};LB.STATS game"]))
        for server, size in sizes.items()])
    yield own_cost(f"A write and `LB.STATS` at {more:,}", rate, baseline, base, 2)
