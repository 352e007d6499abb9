"""What clients that cannot be installed here send and expect. The clients themselves are not run."""

import socket

import harness


class Wire:
    """A connection that shows each reply as (type byte, value)."""

    def __init__(self, stream):
        self.stream = stream

    def call(self, *words):
        words = [word if isinstance(word, bytes) else word.encode() for word in words]
        self.stream.write(b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(w), w) for w in words))
        self.stream.flush()
        return self.read()

    def read(self):
        line = self.stream.readline()
        kind, text = chr(line[0]), line[1:-2]
        if text == b"-1" and kind in "$*":
            return kind, None
        if kind in "$=":
            return kind, self.stream.read(int(text) + 2)[:-2]
        if kind in "*%>":
            return kind, [self.read() for _ in range(int(text) * (2 if kind == "%" else 1))]
        return kind, text


OK = ("+", b"OK")


class HandshakesTest(harness.TestCase):
    def open(self, server):
        address = (harness.HOST, server.port)
        connection = self.enterContext(socket.create_connection(address, harness.PATIENCE))
        return Wire(self.enterContext(connection.makefile("rwb")))

    def test_jedis_and_lettuce_hello(self):
        server = self.start_rankd("--requirepass", "sesame")
        for protocol, reply_type in (("2", "*"), ("3", "%")):
            wire = self.open(server)
            kind, items = wire.call("HELLO", protocol, "AUTH", "default", "sesame", "SETNAME", "app")
            fields = {name: value for (_, name), value in zip(items[::2], items[1::2])}
            self.assertEqual(kind, reply_type)
            self.assertEqual(fields[b"server"][0], "$")
            self.assertRegex(fields[b"version"][1], rb"^7\.\d+\.\d+$")
            self.assertEqual(fields[b"proto"], (":", protocol.encode()))
            self.assertEqual(fields[b"id"], wire.call("CLIENT", "ID"))
            self.assertEqual(fields[b"mode"], ("$", b"standalone"))
            self.assertEqual(fields[b"role"], ("$", b"master"))
            self.assertEqual(wire.call("CLIENT", "SETINFO", "LIB-NAME", "jedis"), OK)
            self.assertEqual(wire.call("CLIENT", "GETNAME"), ("$", b"app"))

    def test_java_doubles_on_an_integer_board(self):
        wire = self.open(self.start_rankd("--board", "game FIELDS points:int"))
        self.assertEqual(wire.call("ZADD", "game", "110.0", "a", "1.0E17", "b"), (":", b"2"))
        self.assertEqual(wire.call("ZINCRBY", "game", "1.0", "b"), ("$", b"100000000000000001"))
        self.assertEqual(wire.call("ZCOUNT", "game", "110.0", "Infinity"), (":", b"2"))

    def test_spring_reads_the_version(self):
        _, text = self.open(self.start_rankd()).call("INFO", "server")
        self.assertRegex(text, rb"\nredis_version:7\.\d+\.\d+\r")
        self.assertRegex(text, rb"\nrankd_version:\d+\.\d+\.\d+\r")

    def test_go_redis_writes_scores_in_full(self):
        wire = self.open(self.start_rankd())
        self.assertEqual(wire.call("zadd", "game", "1" + "0" * 308, "a"), (":", b"1"))
        self.assertEqual(wire.call("zscore", "game", "a"), ("$", b"1e+308"))

    def test_stackexchange_probes(self):
        server = self.start_rankd()
        wire = self.open(server)
        self.assertEqual(wire.call("CONFIG", "GET", "databases"), ("*", [("$", b"databases"), ("$", b"16")]))
        for refused in (["SENTINEL", "MASTERS"], ["CLUSTER", "NODES"]):
            self.assertEqual(wire.call(*refused)[0], "-")
        self.assertEqual(wire.call("GET", "__Booksleeve_TieBreak"), ("$", None))
        self.assertEqual(wire.call("ECHO", b"\0\r\n\xff"), ("$", b"\0\r\n\xff"))
        self.assertEqual(self.open(server).call("SUBSCRIBE", "changes"),
                         ("*", [("$", b"subscribe"), ("$", b"changes"), (":", b"1")]))
