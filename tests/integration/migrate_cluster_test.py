"""Migration from and to clusters. The Redis is the program in RANKD_REDIS_SERVER, or else Debian's."""

import random
import threading
import time

import redis
from redis.crc import key_slot

import cluster_support
import harness
from migrate_case import REDIS, Follower, contents
from rankctl_cluster_case import ClusterCase


class RedisCluster:
    """Three primaries, the first of which has a replica."""

    def __init__(self, test):
        self.nodes, self.clients = [], {}
        for _ in range(4):
            port, bus = cluster_support.new_port(), cluster_support.new_port()
            node = test.start([REDIS, "--bind", harness.HOST, "--port", port, "--cluster-port", bus,
                               "--cluster-enabled", "yes", "--cluster-node-timeout", 2000, "--save", "",
                               "--repl-diskless-sync-delay", 0], port)
            self.nodes.append(node)
            self.clients[port] = test.connect(node)
            self.clients[port].response_callbacks.pop("CLUSTER", None)
            self.ask(node, "SET-CONFIG-EPOCH", len(self.nodes))
            for other in self.nodes[:-1]:
                self.ask(other, "MEET", harness.HOST, port, bus)
        for node, slots in zip(self.nodes, ((0, 5000), (5001, 11000), (11001, 16383))):
            self.ask(node, "ADDSLOTSRANGE", *slots)
        self.settle()
        self.ask(self.nodes[3], "REPLICATE", self.ask(self.nodes[0], "MYID"))
        self.url = f"redis://{harness.HOST}:{self.nodes[0].port}"

    def ask(self, node, *words):
        return self.clients[node.port].execute_command("CLUSTER", *words)

    def running(self):
        return [node for node in self.nodes if node.process.poll() is None]

    def settle(self):
        harness.wait_until(lambda: all("state:ok" in self.ask(node, "INFO") for node in self.running()),
                           "Redis's cluster")

    def await_replica(self, node):
        """A primary votes only for a node that it knows as a replica, and a FAILOVER is not tried twice."""
        def is_known_to(other):
            known = self.clients[other.port].execute_command("CLUSTER NODES")
            return "slave" in known.get(address, {}).get("flags", "")

        address = f"{harness.HOST}:{node.port}"
        harness.wait_until(lambda: self.clients[node.port].info().get("master_link_status") == "up",
                           "a replica")
        harness.wait_until(lambda: all(map(is_known_to, self.running())), "word of the replica to spread")

    def call(self, *words):
        """Follows redirections. The write is dropped if the cluster cannot take it."""
        client, asking = self.clients[self.nodes[1].port], []
        for _ in range(5):
            try:
                pipeline = client.pipeline(transaction=False)
                for command in (*asking, words):
                    pipeline.execute_command(*command)
                reply = pipeline.execute(raise_on_error=False)[-1]
            except redis.ConnectionError:
                return
            code, *rest = str(reply).split() if isinstance(reply, redis.ResponseError) else [None]
            if code not in ("MOVED", "ASK"):
                assert code in (None, "CLUSTERDOWN", "TRYAGAIN"), reply
                return
            client = self.clients[int(rest[1].rpartition(":")[2])]
            asking = [("ASKING",)] if code == "ASK" else []

    def begin_move(self, slot, source, target):
        self.ask(target, "SETSLOT", slot, "IMPORTING", self.ask(source, "MYID"))
        self.ask(source, "SETSLOT", slot, "MIGRATING", self.ask(target, "MYID"))
        self.move_keys(slot, source, target, 3)

    def move_keys(self, slot, source, target, count):
        if keys := self.ask(source, "GETKEYSINSLOT", slot, count):
            self.clients[source.port].migrate(harness.HOST, target.port, keys, 0, 5000)
        return keys

    def finish_move(self, slot, source, target):
        while self.move_keys(slot, source, target, 100):
            pass
        for node in (target, source):
            self.ask(node, "SETSLOT", slot, "NODE", self.ask(target, "MYID"))

    def contents(self):
        primaries = [self.clients[node.port] for node in self.running()]
        return merged(client for client in primaries if client.info()["role"] == "master")


def merged(clients):
    return {key: value for client in clients for key, value in contents(client).items()}


class Writers(threading.Thread):
    """Random writes of every type. The keys of {c} are on Redis's second shard."""

    def __init__(self, source, seed):
        super().__init__()
        self.source, self.chance, self.count, self.is_stopped = source, random.Random(seed), 0, False

    def write(self):
        chance = self.chance
        tag, number, member = chance.choice("abcdefgh"), chance.randrange(4), f"p{chance.randrange(50)}"
        board, plain = f"{{{tag}}}z{number}", f"plain{chance.randrange(40)}"
        self.source.call(*chance.choice([
            ("ZINCRBY", board, 1, member), ("ZINCRBY", board, 2, member), ("ZADD", plain, number, member),
            ("ZPOPMIN", board), ("ZUNIONSTORE", f"{{{tag}}}sum", 2, board, f"{{{tag}}}z0"),
            ("INCR", f"n{tag}"), ("SET", f"s{member}", number), ("HINCRBY", f"h{tag}", member, 1),
            ("SADD", f"set{tag}", member), ("DEL", plain), ("EXPIRE", plain, 1000)]))
        self.count += 1

    def run(self):
        while not self.is_stopped:
            self.write()
            time.sleep(0.002)

    def await_more(self):
        goal = self.count + 100
        harness.wait_until(lambda: self.count >= goal, "writes")

    def stop(self):
        self.is_stopped = True
        self.join()


class Migration(ClusterCase):
    def setUp(self):
        self.source = RedisCluster(self)
        self.writers = Writers(self.source, seed=1)
        for _ in range(500):
            self.writers.write()
        self.assertTrue(all(self.source.clients[node.port].dbsize() for node in self.source.nodes[:3]))
        self.lone = None

    def use_lone_rankd(self):
        self.lone = self.start_rankd()

    def command(self, *words, through=None):
        return super().command(*words, through=through or self.lone)

    def options(self, node=None):
        return "--types", "all", "--from", f"redis://{harness.HOST}:{(node or self.source.nodes[0]).port}"

    def start_follower(self):
        follower = Follower(self.command("migrate", "--follow", *self.options()), self.make_directory())
        self.addCleanup(follower.kill)
        follower.await_output("Following")
        self.assertEqual(follower.output().count("Copied"), 1)
        return follower

    def follow(self):
        self.writers.start()
        self.addCleanup(self.writers.stop)
        follower = self.start_follower()
        self.writers.await_more()
        return follower

    def contents(self):
        if self.lone:
            return contents(self.connect(self.lone))
        return merged(server.connect() for server in self.cluster.primaries())

    def conclude(self, follower):
        self.writers.await_more()
        self.writers.stop()
        self.assertIn("rankd has all that the source had", follower.stop())
        self.assertEqual(self.contents(), self.source.contents())
        self.assertIn("no differences", self.rankctl("verify", *self.options(self.source.nodes[1])).stdout)

    def test_following_lasts_through_the_failovers_of_the_source(self):
        self.use_lone_rankd()
        follower = self.follow()
        first, replica = self.source.nodes[0], self.source.nodes[3]
        self.source.await_replica(replica)
        self.source.ask(replica, "FAILOVER")
        follower.await_output("the link is back")
        self.source.await_replica(first)
        self.writers.await_more()
        replica.kill()
        harness.wait_until(lambda: self.source.clients[first.port].info()["role"] == "master", "a failover")
        self.source.settle()
        self.conclude(follower)

    def test_following_lasts_through_a_resharding_and_no_key_vanishes_meanwhile(self):
        self.use_lone_rankd()
        moved = [f"{{c}}kept{number}" for number in range(10)]
        for key in moved:
            self.source.call("ZADD", key, 1, "ann")
        follower = self.follow()
        rankd = self.connect(self.lone)
        rankd.execute_command("LB.META", moved[0], "ann", "a board that was written anew would lose this")
        move = key_slot(b"c"), *self.source.nodes[1:3]
        self.source.begin_move(*move)
        follower.await_output("the cluster is moving slots")
        self.writers.await_more()
        self.source.finish_move(*move)
        self.assertEqual(rankd.exists(*moved), 10)
        follower.await_output("Copied", 2)
        self.conclude(follower)
        self.assertIn("written anew", rankd.execute_command("LB.GET", moved[0], "ann", "WITHMETA")[-1])

    def test_following_lasts_through_an_atomic_migration_of_slots(self):
        giver, taker = self.source.nodes[1:3]
        orders = {"MIGRATION": (taker, "IMPORT", 5001, 9000),
                  "MIGRATESLOTS": (giver, "SLOTSRANGE", 5001, 9000, "NODE", self.source.ask(taker, "MYID"))}
        known = orders.keys() & {line.partition(" ")[0] for line in self.source.ask(taker, "HELP")}
        if not known:
            self.skipTest("this came with Redis 8.4 and Valkey 9")
        self.use_lone_rankd()
        follower = self.follow()
        name = known.pop()
        self.source.ask(orders[name][0], name, *orders[name][1:])
        follower.await_output("has moved slots")
        self.conclude(follower)

    def test_following_into_a_cluster_that_fails_over_and_grows(self):
        self.form(2, 1)
        follower = self.follow()
        lost = self.cluster.primary_of("na")
        lost.kill()
        self.cluster.settle()
        lost.start()
        self.cluster.add_servers(2)
        self.rankctl("cluster", "rebalance")
        self.conclude(follower)

    def test_an_increment_whose_answer_is_lost_counts_once(self):
        def logged(server):
            return sum(path.stat().st_size for path in server.directory.rglob("*") if path.is_file())

        self.cluster = self.start_cluster("--cluster-node-timeout", 6000, shards=1)
        self.source.call("SET", "counter", 1)
        follower = self.start_follower()
        primary, (replica,) = self.cluster.primary_of("counter"), self.cluster.replicas_of("counter")
        # The replica gets the write, but cannot confirm it before the primary is gone.
        replica.pause()
        before = logged(primary)
        self.source.call("INCR", "counter")
        harness.wait_until(lambda: logged(primary) > before, "the write")
        primary.kill()
        replica.resume()
        self.cluster.settle()
        follower.stop()
        self.assertIn("cmdstat_incr", replica.connect().info("commandstats"))
        self.assertEqual(replica.call("GET", "counter"), "2")

    def test_a_copy_waits_for_a_moving_slot_and_can_go_back(self):
        self.form(2, 0)
        move = key_slot(b"c"), *self.source.nodes[1:3]
        self.source.begin_move(*move)
        self.assertIn("moving slots", self.rankctl("migrate", "--follow", *self.options(), status=1).stderr)
        run = self.begin("migrate", *self.options())
        run.await_message("waiting for the cluster: it is moving slots")
        self.source.finish_move(*move)
        run.finish()
        self.assertEqual(self.contents(), self.source.contents())

        for _ in range(200):
            self.writers.write()
        self.rankctl("verify", *self.options(), status=1)
        self.rankctl("verify", "--fix", *self.options())
        wanted = self.source.contents()
        self.assertEqual(self.contents(), wanted)

        for node in self.source.nodes[:3]:
            self.source.clients[node.port].flushall()
        self.rankctl("migrate", "--types", "all", "--to", self.source.url)
        self.assertEqual(self.source.contents(), wanted)
        own = f"redis://{self.cluster.running()[1].address}"
        self.assertIn("both the source and the", self.rankctl("migrate", "--from", own, status=1).stderr)

    def test_keys_are_found_when_their_slot_begins_to_move_after_the_listing(self):
        self.use_lone_rankd()
        self.rankctl("migrate", *self.options())
        rankd = self.connect(self.lone)
        rankd.flushall()
        # The first batch of keys cannot be written, so the others have been listed and not yet read.
        for number in range(600):
            self.source.call("SET", f"a{number}", 1)
        rankd.client_pause(harness.PATIENCE * 1000, all=False)
        run = self.begin("migrate", *self.options())
        harness.wait_until(lambda: any(int(each["qbuf"]) for each in rankd.client_list()
                                       if each["cmd"] == "set"), "the first write")
        move = key_slot(b"c"), *self.source.nodes[1:3]
        self.source.begin_move(*move)
        rankd.client_unpause()
        run.await_message("moving slots")
        self.source.finish_move(*move)
        run.finish()
        self.assertEqual(self.contents(), self.source.contents())
