"""What TLS and users' rights cost."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

from ..lab import Lab
from ..load import Work, random_entries
from ..measurements import Measurement, own_cost, speed
from ..server import free_port
from .sorted_sets import ZINCRBY


def access(lab: Lab) -> Iterator[Measurement]:
    """Pipelined `ZINCRBY` over TLS, and as a user with key patterns."""
    n = lab.members
    with tempfile.TemporaryDirectory(prefix="rankd-compare-") as directory, ExitStack() as stack:
        certificate, key = f"{directory}/server.crt", f"{directory}/server.key"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                        "-noenc", "-subj", "/CN=localhost", "-out", certificate, "-keyout", key],
                       check=True, capture_output=True)
        turns = []
        for name in lab.programs:
            port = free_port()
            settings = (f"--tls-port {port} --tls-cert-file {certificate} --tls-key-file {key} "
                        "--tls-auth-clients no")
            work = Work([ZINCRBY], keyspace=n, options=["-p", str(port), "--tls", "--cacert", certificate])
            turns.append((stack.enter_context(lab.server(name, settings)), work))
        servers = [server for server, _ in turns]
        lab.fill(servers, random_entries("board", n), n)
        with lab.attempt():
            yield speed("`ZINCRBY` over TLS", dict(zip(lab.programs, lab.rates(turns))), 3)

        rankd = servers[0]
        rankd.call("ACL SETUSER game on >sesame ~user:* ~friends:* %R~report:* ~board* +@write +config")
        as_user = Work([ZINCRBY], keyspace=n, options=["--user", "game", "-a", "sesame"])
        base, rate = lab.paired_rates((rankd, Work([ZINCRBY], keyspace=n)), (rankd, as_user))
        yield own_cost("`ZINCRBY` as a user with four key patterns", rate, "the default user", base, 1.1)
