"""The subcommands that read and change boards, on a cluster."""

import os
import signal
from unittest import mock

import certificates
import harness
from rankctl_cluster_case import ClusterCase
from relay_case import SECRET, Receiver

KEYS = [f"b{number}" for number in range(24)]


class AtRest(ClusterCase):
    def test_every_shard_is_reached(self):
        self.form(3, 0)
        for key in KEYS:
            self.call("ZADD", key, 5, "eve", 3, "ann")
        self.assertEqual([line.split()[0] for line in self.rankctl("find", "eve").stdout.splitlines()[1:]],
                         sorted(KEYS))
        for words, count in ((("hide", "eve"), 1), (("unhide", "eve"), 2), (("rename", "eve", "eva"), 2),
                             (("forget", "eva"), 1)):
            self.assertIn("on 24 boards", self.rankctl(*words).stdout)
            self.assertEqual({self.call("ZCARD", key) for key in KEYS}, {count})

        self.call("LB.CREATE", "{game}", "PERIODS", "week,all", "PROFILE", "user:*", "name")
        rows = "".join(f"p{number},{number}\n" for number in range(9))
        self.rankctl("import", "{game}", "-", stdin="name,points\n" + rows)
        for number in range(9):
            self.call("HSET", f"user:p{number}", "name", f"Player {number}")
        for server in self.cluster.running():
            self.assertEqual(self.rankctl("top", "{game}@week", through=server).stdout.count("Player"), 9)

        archive = self.rankctl("export", "{game}", "--all").stdout
        self.rankctl("import", "{copy}", "-", stdin=archive)
        self.assertEqual(self.rankctl("export", "{copy}@all").stdout,
                         self.rankctl("export", "{game}@all").stdout)
        self.assertIn("name it '{copy}' in place of 'copy'",
                      self.rankctl("import", "copy", "-", stdin=archive, status=1).stderr)
        archive = self.rankctl("export", "b0", "--all").stdout
        for key in ("plain", "odd{}name", "}{"):
            self.rankctl("import", key, "-", stdin=archive)
            self.assertEqual(self.scores(key), {"ann": "3"})

        for server in self.cluster.running():
            server.call("ACL", "SETUSER", "reader", "on", ">pass", "~*", "+lb.info", "+lb.top", "+scan")
        for key in KEYS[:4]:
            self.assertIn("ann", self.rankctl("--user", "reader", "top", key, RANKD_PASSWORD="pass").stdout)
        self.assertIn("CLUSTER NODES",
                      self.rankctl("--user", "reader", "find", "ann", status=1, RANKD_PASSWORD="pass").stderr)

    def test_every_server_gets_the_password_and_tls(self):
        authority = certificates.Authority(self.make_directory())
        own = authority.issue("rankd")
        self.form(2, 0, "--tls-replication", "yes", "--tls-ca-cert-file", authority.file, "--tls-cert-file",
                  own.file, "--tls-key-file", own.key, "--requirepass", "secret", password="secret", ssl=True,
                  ssl_ca_certs=authority.file, ssl_certfile=own.file, ssl_keyfile=own.key)
        for key in KEYS:
            self.call("ZADD", key, 5, "eve")
        tls = "--tls", "--cacert", authority.file, "--cert", own.file, "--key", own.key
        for words in (("hide", "eve"), ("cluster", "rebalance")):
            self.assertIn("set RANKD_PASSWORD", self.rankctl(*tls, *words, status=1).stderr)
        self.assertIn("on 24 boards", self.rankctl(*tls, "hide", "eve", RANKD_PASSWORD="secret").stdout)
        self.rankctl(*tls, "cluster", "rebalance", RANKD_PASSWORD="secret")

    def test_a_person_is_erased_from_every_server(self):
        def servers_with_the_name():
            return [server for server in self.cluster.servers
                    if any(b"mallory" in path.read_bytes() for path in server.directory.rglob("*")
                           if path.is_file())]

        self.form(2, 1)
        for key in KEYS:
            self.call("ZADD", key, 3, "ann")
            self.call("LB.SUBMIT", key, "mallory", 5, "ID", "once")
        self.call("HSET", "user:mallory", "age", 30)
        self.assertEqual(len(servers_with_the_name()), 4)
        (down,) = self.cluster.replicas_of("a")
        down.kill()
        erasure = "erase", "mallory", "--delete", "user:mallory"
        self.assertIn(f"cannot purge {down}", self.rankctl(*erasure, status=1).stderr)
        self.assertEqual(servers_with_the_name(), [down])
        down.start()
        self.cluster.settle()
        self.assertIn("from the files of 2 primaries and 2 replicas",
                      self.rankctl(*erasure, through=down).stdout)
        self.assertEqual(servers_with_the_name(), [])
        self.assertEqual({tuple(self.scores(key)) for key in KEYS}, {("ann",)})


class InTrouble(ClusterCase):
    def begin_import(self, key, rows, *options):
        """Returns with the import stopped by SIGSTOP, after some of its rows."""
        path = self.make_directory() / "rows.csv"
        path.write_text("name,points\n" + "".join(f"p{row % 1000},1\n" for row in range(rows)))
        primary = self.cluster.primary_of(key)
        run = self.begin("import", key, path, "--mode", "add", *options, through=primary)
        harness.wait_until(lambda: primary.call("ZCARD", key), "the first rows")
        run.process.send_signal(signal.SIGSTOP)
        self.assertLess(sum(map(int, self.scores(key).values())), rows)
        return run

    def test_an_import_counts_each_row_once(self):
        self.form(1, 1)
        run = self.begin_import("handed", 20000, "--again")
        self.rankctl("cluster", "failover", self.cluster.primary_of("handed").address)
        run.process.send_signal(signal.SIGCONT)
        run.finish()
        self.assertEqual(self.scores("handed"), {f"p{number}": "20" for number in range(1000)})

        repeatable, unrepeatable = self.begin_import("a", 20000), self.begin_import("b", 20000, "--again")
        self.cluster.primary_of("a").pause()
        for run in (repeatable, unrepeatable):
            run.process.send_signal(signal.SIGCONT)
        self.assertIn("not safe to send twice", unrepeatable.finish(1).stderr)
        self.assertNotIn("imported before", repeatable.finish().stderr)
        self.assertEqual(self.scores("a"), {f"p{number}": "20" for number in range(1000)})

    def test_a_relay_goes_on_when_its_server_has_failed(self):
        self.form(2, 1)
        self.enterContext(mock.patch.dict(os.environ, no_proxy="*"))
        receiver, secret = Receiver(), self.make_directory() / "secret"
        receiver.start()
        self.addCleanup(receiver.stop)
        secret.write_text(SECRET)
        self.call("LB.CREATE", "{game}", "EVENTS", "score", "1h")
        primary = self.cluster.primary_of("{game}")
        self.begin("relay", "{game}", receiver.url, "--secret-file", secret, through=primary)
        self.call("LB.SUBMIT", "{game}", "ann", 1)
        harness.wait_until(receiver.delivered, "the first event")
        primary.kill()
        self.cluster.settle()
        self.call("LB.SUBMIT", "{game}", "bob", 1)
        harness.wait_until(lambda: "bob" in receiver.delivered(), "the second event")
        self.assertEqual(receiver.delivered(), ["ann", "bob"])

    def test_a_scan_misses_nothing_while_slots_move_and_primaries_change(self):
        self.form(1, 1)
        primary = self.cluster.primary_of("big")
        pipeline = primary.connect().pipeline(transaction=False)
        for number in range(3000):
            pipeline.zadd(f"b{number}", {"eve": 1})
        pipeline.zadd("big", {f"p{number}": number for number in range(8000)}).execute()
        watcher = self.begin("top", "big", "-n", 1, "--watch", "--interval", 0.1, through=primary)
        harness.wait_until(lambda: "p7999" in watcher.stdout, "the watcher's first table")

        def check_throughout(*order):
            run = self.begin("cluster", *order)
            while run.process.poll() is None:
                self.assertEqual(self.rankctl("find", "eve").stdout.count("\n"), 1 + 3000)
            run.finish()

        # The export is held in the middle of its scan, by a server that is gone when it goes on.
        export = self.begin("export", "big")
        harness.wait_until(lambda: "cmdstat_zscan" in primary.connect().info("commandstats"), "a page")
        export.process.send_signal(signal.SIGSTOP)
        primary.kill()
        export.process.send_signal(signal.SIGCONT)
        self.assertEqual(self.rankctl("find", "eve").stdout.count("\n"), 1 + 3000)
        self.assertEqual(export.finish().stdout.count("\n"), 1 + 8000)
        self.call("ZADD", "big", 1e6, "winner")
        harness.wait_until(lambda: "winner" in watcher.stdout, "the watcher")

        primary.start()
        self.cluster.add_servers(2)
        check_throughout("rebalance")
