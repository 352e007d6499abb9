"""Scripts on real servers: beside Redis, and running too long."""

import harness
import redis

SPIN = "while true do end"
WRITE = "redis.call('ZADD', 'half', 1, 'ada') "

SAMPLES = """
return {1, -2.9, 'a', {true, false, {}}, nil, 5}
return {redis.status_reply('FINE'), {double = 1.5}, {map = {a = 1}}, {set = {b = true}}}
return redis.error_reply('MINE went wrong')
return {KEYS, ARGV, _VERSION, redis.sha1hex('a'), redis.replicate_commands()}
return redis.call('ZADD', KEYS[1], 1.5, 'ada', '2', 'zed')
return {redis.call('ZSCORE', KEYS[1], 'nobody') == false, redis.call('PING').ok}
redis.setresp(3) return redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES')[1][2].double * 2
return redis.pcall('ZADD', KEYS[1], 'many', 'ada').err
return redis.call('ZADD', KEYS[1], 'many', 'ada')
return select(2, pcall(redis.call, 'nothing'))
return redis.call('MULTI')
return cjson.encode(cjson.decode('[1, 2.5, "a/b", null, {"c": true}]'))
return cjson.decode('{')
return bit.tohex(bit.bxor(255, 15))
math.randomseed(20260301) return {math.random(100), math.random(-5, 5), tostring(math.random())}
math.randomseed(-7) return math.random(1e9)
return nil + 1
return missing
made = 1
error({err = 'MINE went wrong'})
return (
"""


class LikeRedisTest(harness.TestCase):
    def test_the_same_scripts_give_the_same_replies(self):
        def answer(client, source):
            try:
                return client.eval(source, 1, "board", "argument")
            except redis.ResponseError as error:
                return type(error), str(error)

        port = harness.free_port()
        peer = self.connect(self.start(["redis-server", "--bind", harness.HOST, "--port", port], port))
        client = self.connect(self.start_rankd())
        for source in SAMPLES.strip().splitlines():
            with self.subTest(source):
                self.assertEqual(answer(client, source), answer(peer, source))


class LongScriptTest(harness.TestCase):
    def setUp(self):
        self.server = self.start_rankd("--busy-reply-threshold", 10)
        self.other = self.connect(self.server)
        self.other.zadd("board", {"ada": 1})
        self.caller = self.connect(self.server).connection_pool.get_connection("EVAL")

    def is_busy(self):
        try:
            return not self.other.ping()
        except redis.ResponseError as error:
            return str(error).startswith("BUSY")

    def start_script(self, source):
        self.caller.send_command("EVAL", source, 0)
        harness.wait_until(self.is_busy, "BUSY")

    def test_others_get_busy_until_it_is_killed(self):
        self.assertRaisesRegex(redis.ResponseError, "NOTBUSY", self.other.script_kill)
        self.start_script("while true do pcall(redis.call, 'ZCARD', 'board') end")
        self.caller.send_command("ECHO", "next")
        self.assertRaisesRegex(redis.ResponseError, "BUSY", self.other.zadd, "board", {"zed": 2})
        self.assertRaisesRegex(redis.ResponseError, "BUSY", self.other.script_flush)
        self.assertRaisesRegex(redis.ResponseError, "BUSY", self.other.pipeline().delete("board").execute)
        newcomer = self.connect(self.server)
        self.assertTrue(newcomer.script_kill())
        self.assertRaisesRegex(redis.ResponseError, "killed by user", self.caller.read_response)
        self.assertEqual(self.caller.read_response(), "next")
        self.assertEqual(self.other.eval("return redis.call('ZRANGE', 'board', 0, -1)", 0), ["ada"])
        self.assertIn("other clients get BUSY", self.server.log())

    def test_its_caller_may_hang_up(self):
        self.start_script(SPIN)
        self.caller.disconnect()
        self.assertTrue(self.is_busy())
        self.other.script_kill()
        harness.wait_until(lambda: not self.is_busy(), "the script to end")

    def test_one_that_has_written_ends_only_with_the_server_and_leaves_nothing(self):
        self.start_script(WRITE + SPIN)
        self.assertRaisesRegex(redis.ResponseError, "UNKILLABLE", self.other.script_kill)
        self.assertRaisesRegex(redis.ResponseError, "BUSY", self.other.shutdown)
        self.other.shutdown(nosave=True)
        self.assertEqual(self.server.process.wait(harness.PATIENCE), 0)
        self.server.start()
        self.assertEqual(self.other.keys(), ["board"])

    def test_a_crash_leaves_nothing_of_it(self):
        self.start_script(WRITE + SPIN)
        self.server.kill()
        self.server.start()
        self.assertEqual(self.other.keys(), ["board"])

    def test_a_slow_one_ends_whole(self):
        script = WRITE + "local start = os.clock() while os.clock() < start + 0.1 do end return 7"
        self.assertEqual(self.other.eval(script, 0), 7)
        self.server.kill()
        self.server.start()
        self.assertEqual(self.other.zcard("half"), 1)
