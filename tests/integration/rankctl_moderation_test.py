"""rankctl's find, hide, unhide, rename and forget against a real rankd."""

from harness import HOST, wait_until
from rankctl_case import DAY, NOON, RankctlCase


class Moderation(RankctlCase):
    config = "board race:* FIELDS ms:int:asc MODE BEST\n"
    settings = ("--test-clock", NOON - DAY)

    def setUp(self):
        super().setUp()
        self.call("LB.CREATE", "game", "FIELDS", "n:int", "MODE", "ADD", "PERIODS", "day,last7d",
                  "GROUPS", "country", "HISTORY", "7d")
        self.call("LB.SUBMIT", "game", "eve", 5, "GROUP", "country", "SE")
        self.set_clock(NOON)
        self.call("LB.SUBMIT", "game", "ann", 3)
        self.db.zadd("race:1", {"ann": 60, "eve": 1})
        self.db.zadd("race:2", {"ann": 61})
        self.call("LB.VIEW", "view", 1, "race:1")
        self.db.set("note", "eve")

    def lines(self, *words, **options):
        return self.rankctl(*words, **options).stdout.splitlines()

    def hidden(self):
        return [key for key in ("game", "race:1", "race:2") if self.call("LB.HIDDEN", key)]

    def test_find_lists_past_periods_windows_and_hidden_entries(self):
        self.call("LB.HIDE", "race:1", "eve")
        self.call("LB.HIDE", "race:2", "eve")
        self.assertEqual(self.lines("find", "eve"), [
            "key                  rank  score  time (UTC)               notes",
            "game                                                       country=SE; writes remembered: 1",
            "game@day:2026-03-03     1      5  2026-03-03 12:00:00.000",
            "game@last7d             1      5  2026-03-03 12:00:00.000",
            "race:1                         1  2026-03-04 12:00:00.000  hidden",
            "race:2                                                     hidden",
        ])
        self.assertEqual(len(self.lines("find", "ann", "--match", "race:*")), 3)
        self.assertIn("no board knows 'bo'; searched 3 boards", self.rankctl("find", "bo").stderr)
        self.assertIn("no board matches", self.rankctl("find", "eve", "--match", "typo").stderr)

    def test_hide_and_unhide(self):
        self.assertEqual(self.lines("hide", "eve"), ["game", "race:1", "Hid 'eve' on 2 boards."])
        self.assertEqual(self.hidden(), ["game", "race:1"])
        self.assertEqual(self.scores("view"), [("ann", "60")])
        self.assertEqual(self.lines("hide", "eve", "--everywhere"), ["race:2", "Hid 'eve' on 1 board."])
        self.assertEqual(self.lines("unhide", "eve", "--match", "race:*")[-1], "Unhid 'eve' on 2 boards.")
        self.assertEqual(self.hidden(), ["game"])

    def test_hiding_creates_no_board(self):
        self.rankctl("hide", "eve", "--everywhere", "--match", "race:3")
        self.assertEqual(self.db.exists("race:3"), 0)

    def test_a_dry_run_lists_what_the_real_one_changes(self):
        for words in ["hide", "eve"], ["unhide", "eve"], ["rename", "eve", "eva"], ["forget", "eva"]:
            changes = self.changes()
            rehearsal = self.lines(*words, "--dry-run")
            self.assertEqual(self.changes(), changes)
            self.assertEqual(rehearsal[:-1], ["game", "race:1"])
            self.assertIn(f"Dry run: would {words[0]} ", rehearsal[-1])
            self.assertEqual(self.lines(*words)[:-1], rehearsal[:-1])

    def test_rename_changes_all_boards_or_none(self):
        self.db.zadd("race:1", {"eva": 7})
        changes = self.changes()
        self.assertIn("'race:1' knows both", self.rankctl("rename", "eve", "eva", status=1).stderr)
        self.assertEqual(self.changes(), changes)
        self.assertEqual(self.lines("rename", "eve", "top")[-1], "Renamed 'eve' to 'top' on 2 boards.")
        self.assertEqual(self.scores("game@day:-1/country=SE"), [("top", "5")])

    def test_a_dry_run_finds_a_new_name_that_is_too_long(self):
        self.assertIn("max-member-size is 65536",
                      self.rankctl("rename", "eve", "x" * 70000, "--dry-run", status=1).stderr)

    def test_forget_leaves_nothing_to_find(self):
        self.call("LB.GROUP", "game", "-bo", "country", "NO")
        self.call("LB.HIDE", "race:3", "-bo")
        self.assertEqual(self.lines("forget", "--", "-bo"), ["game", "race:3", "Forgot '-bo' on 2 boards."])
        self.assertEqual(self.lines("find", "--", "-bo"), [])
        self.assertEqual(self.db.exists("race:3"), 0)

    def test_many_boards_and_awkward_names(self):
        pipeline = self.db.pipeline(transaction=False)
        for number in range(1500):
            pipeline.zadd(f"b\x1b{number}", {"\x1b[2J": 1})
        pipeline.execute()
        for command in "find", "forget":
            lines = self.lines(command, "\x1b[2J")
            self.assertEqual(len(lines), 1501)
            self.assertNotIn("\x1b", "".join(lines))

    def test_a_board_that_refuses_is_named_and_the_others_are_done(self):
        self.call(*"ACL SETUSER mod on >sesame ~race:* %R~game ~view +@read +@moderate".split())
        result = self.rankctl("--user", "mod", "hide", "eve", status=1, RANKD_PASSWORD="sesame")
        self.assertRegex(result.stderr, "cannot change 'game': NOPERM")
        self.assertEqual(self.hidden(), ["race:1"])


class Erasure(RankctlCase):
    settings = ("--test-clock", NOON - DAY, "--slowlog-log-slower-than", 0)
    name = "Ann-Sofie"

    def files_with_name(self, server):
        files = [path for path in server.directory.rglob("*") if path.is_file()]
        return [path.name for path in files if self.name.encode() in path.read_bytes()]

    def test_the_name_leaves_the_files_of_a_primary_and_its_replica(self):
        replica = self.start_rankd("--test-clock", NOON - DAY)
        self.connect(replica).replicaof(HOST, self.server.port)
        self.call(*"LB.CREATE league FIELDS n:int MODE ADD PERIODS day,last7d,all GROUPS guild:sum "
                   "ATTEMPTS 9 TIERS low:1:0,high:0:1 COHORT 2 HISTORY 7d DEDUPE 7d".split())
        self.call("LB.CREATE", "online", "IDLE", "7d")
        self.call("LB.VIEW", "view", 2, "league@all", "online")
        for time, guild in (NOON - DAY, "red"), (NOON, "blue"):
            self.set_clock(time)
            for member in self.name, "bob":
                self.call("LB.SUBMIT", "league", member, 5, "GROUP", "guild", guild, "ID", guild)
                self.db.zadd("online", {member: 1})
        self.call("LB.HIDE", "league", self.name)
        self.db.save()
        wait_until(lambda: self.db.wait(1, 100), "the replica to catch up")
        for server in self.server, replica:
            self.assertTrue(self.files_with_name(server))

        self.rankctl("forget", self.name)
        wait_until(lambda: self.connect(replica).zscore("online", self.name) is None, "the replica to forget")
        for server in self.server, replica:
            self.connect(server).save()
            self.assertEqual(self.files_with_name(server), [])
        self.assertEqual(self.scores("league@day:-1/guild"), [("red", "5")])

    def test_the_name_leaves_the_slow_log_even_if_a_script_erases_it(self):
        self.db.zadd("game", {self.name: 1})
        self.db.zadd("game", {"Ann": 1})
        self.db.zadd("game", {f"{self.name}s": 1})
        self.db.delete(f"user:{self.name}")
        script = "return redis.call('LB.FORGET', KEYS[1], ARGV[1])"
        self.assertEqual(self.db.eval(script, 1, "game", self.name), 1)
        commands = [entry["command"] for entry in self.connect(self.server).slowlog_get(-1)]
        self.assertEqual([command for command in commands if b"Ann" in command],
                         [b"ZADD game 1 Ann-Sofies", b"ZADD game 1 Ann"])
