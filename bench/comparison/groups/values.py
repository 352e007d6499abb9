"""What an application keeps beside its boards."""

from collections.abc import Iterator, Sequence

from ..lab import Lab
from ..load import Work, member, random_entries
from ..measurements import Measurement, cost, speed
from ..server import Server

INCREMENT_AND_RANK = """
redis.call('ZINCRBY', KEYS[1], ARGV[1], ARGV[2])
return redis.call('ZREVRANK', KEYS[1], ARGV[2])
"""


def values(lab: Lab) -> Iterator[Measurement]:
    """Strings, hashes and sets, a key for each member; a script; and rows joined with profiles."""
    n = lab.members
    everyone, anyone = member("count", 0), member("random", n)
    with lab.attempt(), lab.servers() as servers:
        lab.fill(servers, f"HSET user:{everyone} name n{{count:0}} avatar a{{random:999}} level 7", n)
        yield cost("Memory for hashes of three short fields", "bytes/key",
                   {server.name: server.data_bytes() / n for server in servers}, 1.1)
        yield _race(lab, servers, f"HGET user:{anyone} avatar")
        yield _race(lab, servers, f"HSET user:{anyone} level {{random:99}}")
        lab.fill(servers, random_entries("board", n), n)
        with lab.attempt():
            yield _join(lab, servers)
        script = load_script(servers, INCREMENT_AND_RANK)
        work = Work([f"EVALSHA {script} 1 board {{random:{n}}} {anyone}"])
        yield speed("`EVALSHA`: increment a score and read its rank", lab.race(servers, work), 1.5)
    with lab.attempt(), lab.servers() as servers:
        lab.fill(servers, f"SET name:{everyone} n{{count:0}}", n)
        yield _race(lab, servers, f"GET name:{anyone}")
        yield _race(lab, servers, f"SET name:{anyone} n{{random:{n}}}")
    with lab.attempt(), lab.servers() as servers:
        lab.fill(servers, f"SADD friends:{everyone} ann bob mia zoe", n)
        yield _race(lab, servers, f"SISMEMBER friends:{anyone} mia")


def load_script(servers: Sequence[Server], script: str) -> str:
    """Returns its SHA-1."""
    [digest] = {server.call("SCRIPT LOAD", script) for server in servers}
    return digest


def _race(lab: Lab, servers: Sequence[Server], job: str) -> Measurement:
    return speed(f"`{job.split()[0]}`", lab.race(servers, Work([job])), 1)


def _join(lab: Lab, servers: Sequence[Server]) -> Measurement:
    def job(server: Server) -> str:
        if server.name == "rankd":
            return "LB.TOP board 100 JOIN user:* name,avatar"
        profiles = [f"HMGET user:{name} name avatar" for name in server.call("ZREVRANGE board 0 99").split()]
        return ";".join(["ZREVRANGE board 0 99 WITHSCORES", *profiles])

    rates = lab.rates([(server, Work([job(server)], pipeline=1)) for server in servers])
    return speed("Top 100 with `JOIN` of two fields (peers: 100 `HMGET`s)", dict(zip(lab.programs, rates)), 3)
