"""rankctl verify, and the way back with migrate --to."""

from migrate_case import MigrateCase, contents


class Verify(MigrateCase):
    config = "board game PERIODS day,all\nboard lap FIELDS s:dec3:asc MODE BEST\nboard podium CAP 2\n"

    def test_every_kind_of_difference_is_listed_and_repaired(self):
        self.redis.zadd("b", {"same": 1, "changed": 2, "removed": 3})
        for key in "deleted", "expiring":
            self.redis.zadd(key, {"a": 1})
        self.migrate()
        self.assertEqual(self.verify().stdout, "Compared 3 sorted sets with 5 members: no differences.\n")
        untouched = self.call("LB.GET", "b", "same")[3]

        self.redis.zadd("b", {"changed": 2.0000000000000004, "added": 4})
        self.redis.pipeline().zrem("b", "removed").delete("deleted").zadd("new", {"a": 1}).execute()
        self.redis.expire("expiring", 1000)
        before = contents(self.db)
        listing = self.verify(status=1).stdout
        for line in ("'b': member 'changed': the source has 2.0000000000000004, rankd has 2\n",
                     "'b': member 'added': the source has 4, rankd has nothing\n",
                     "'b': member 'removed': the source has nothing, rankd has 3\n",
                     "'new': the source has a zset, and rankd has none\n",
                     "'deleted': rankd has a zset, and the source has none\n",
                     "'expiring': time to live", "6 differences in 4 keys"):
            self.assertIn(line, listing)
        self.assertEqual(contents(self.db), before)

        self.assertIn("repaired 6 differences", self.verify("--fix").stdout)
        self.assert_same()
        self.verify()
        self.assertEqual(self.call("LB.GET", "b", "same")[3], untouched)

    def test_only_the_first_differences_are_listed_and_names_stay_text(self):
        self.redis.zadd("b", {f"\x1b[2J\n{number}": number for number in range(3000)})
        self.db.zadd("b", {"\x1b[2J\n0": 0})
        listing = self.verify(status=1).stdout
        self.assertEqual(listing.splitlines()[20], "and 2979 more")
        self.assertNotIn("\x1b", listing)

    def test_keys_outside_the_match_are_left_alone(self):
        self.db.zadd("ours", {"a": 1})
        self.redis.zadd("b", {"a": 1})
        self.verify("--match", "b*", "--fix")
        self.assertEqual(sorted(self.db.keys()), ["b", "ours"])

    def test_an_empty_source_does_not_empty_rankd(self):
        for key in "b1", "b2":
            self.db.zadd(key, {"a": 1})
        self.assertIn("2 differences", self.verify(status=1).stdout)
        for options in [], ["--match", "b*"]:
            self.assertIn("would empty 2 keys", self.verify("--fix", *options, status=1).stderr)
        self.verify("--fix", "--match", "b1")
        self.assertEqual(self.db.keys(), ["b2"])

    def test_values(self):
        self.redis.pipeline().set("t", "1").hset("h", "f", "1").sadd("s", "a").set("retyped", "1").execute()
        self.migrate("--types", "all")
        self.verify("--types", "all")
        self.redis.pipeline().set("t", "").hset("h", "f", "2").sadd("s", "b").delete("retyped").execute()
        self.redis.zadd("retyped", {"a": 1})
        self.db.hset("extra", "f", "1")
        self.assertIn("5 differences in 5 keys", self.verify("--types", "all", status=1).stdout)
        self.verify("--types", "all", "--fix")
        self.assert_same()

    def test_declared_boards_are_repaired_whatever_their_rules(self):
        self.redis.zadd("game", {"ann": 5000})
        self.redis.zadd("lap", {"ann": 81.5})
        self.redis.zadd("podium", {"a": 1, "b": 2, "c": 3})
        self.migrate()
        self.verify()
        self.redis.pipeline().zincrby("game", 1, "ann").zadd("lap", {"ann": 90}).zrem("podium", "c").execute()
        self.assertIn("in 3 keys", self.verify("--fix").stdout)
        self.assertEqual([self.scores(key) for key in ("game@all", "game@day", "lap", "podium")],
                         [[("ann", "5001")], [], [("ann", "90.000")], [("b", "2"), ("a", "1")]])

    def test_a_score_that_the_board_cannot_hold_is_never_called_repaired(self):
        self.redis.zadd("lap", {"ann": 1})
        self.migrate()
        self.redis.zadd("lap", {"ann": 1.0005})
        result = self.verify("--fix", status=1)
        self.assertIn("'lap' cannot be repaired", result.stderr)
        self.assertNotIn("no differences", result.stdout)

    def test_a_view_is_not_expected_at_the_source(self):
        self.redis.zadd("b", {"a": 1})
        self.migrate()
        self.call("LB.VIEW", "view", 1, "b")
        self.assertIn("no differences", self.verify("--fix").stdout)
        self.assertEqual(self.scores("view"), [("a", "1")])


class WayBack(MigrateCase):
    def copy_back(self, *options, **expectations):
        return self.rankctl("migrate", "--to", self.url, *options, **expectations)

    def test_plain_boards_lose_nothing(self):
        self.db.zadd("large", {f"p{number}": number / 7 for number in range(3000)})
        self.db.zadd("odd", {"": float("-inf"), "\udcff": 1e-300})
        self.db.expire("odd", 1000)
        self.copy_back("--dry-run")
        self.assertEqual(self.redis.dbsize(), 0)
        result = self.copy_back()
        self.assertEqual((result.stdout, result.stderr),
                         ("Copied 2 sorted sets with 3002 members; skipped 0 keys of other types.\n", ""))
        self.assert_same()

    def test_values(self):
        self.db.pipeline().set("t", "", ex=1000).hset("h", "f", "1").sadd("s", "a", "b").execute()
        self.copy_back("--types", "all")
        self.assertEqual(self.redis.dbsize(), 3)
        self.assert_same()

    def test_what_is_lost_is_said(self):
        self.call("LB.CREATE", "wide", "FIELDS", "points:int,wins:int")
        self.call("LB.SUBMIT", "wide", "ann", f"{2**53 + 1}#3", "META", "x")
        self.db.zadd("tied", {"ann": 1, "bo": 1, "cheat": 9, "cy": 0})
        self.call("LB.HIDE", "tied", "cheat")
        self.call("LB.CREATE", "game", "PERIODS", "day,all")
        self.call("LB.SUBMIT", "game", "ann", 5)
        losses = self.copy_back().stderr
        for loss in ("'wide' has 2 fields", "'wide' has 1 score that a double rounds",
                     "'wide' loses the metadata of 1 member", "'tied' has 2 members whose rank changes",
                     "'tied' has 1 hidden member", "'game' has periods, and only 'all' is copied"):
            self.assertIn(loss, losses)
        self.assertEqual(contents(self.redis), {"wide": ({"ann": 2.0**53}, False),
                                                "game": ({"ann": 5}, False),
                                                "tied": ({"ann": 1, "bo": 1, "cy": 0}, False)})

    def test_nothing_is_replaced_unasked(self):
        self.db.zadd("b", {"ours": 1})
        self.redis.zadd("b", {"theirs": 1})
        self.assertIn("--replace", self.copy_back(status=1).stderr)
        self.assertEqual(self.redis.zrange("b", 0, -1), ["theirs"])
        self.copy_back("--replace")
        self.assert_same()

    def test_a_key_that_an_empty_board_removes_is_named(self):
        self.call("LB.CREATE", "b", "MODE", "BEST")
        self.redis.zadd("b", {"theirs": 1})
        for options, keys in (["--dry-run"], ["b"]), ([], []):
            self.assertIn("'b' has nothing to copy", self.copy_back("--replace", *options).stderr)
            self.assertEqual(self.redis.keys(), keys)

    def test_a_redis_that_takes_no_writes_is_a_failure(self):
        self.db.zadd("b", {"a": 1})
        self.redis.config_set("min-replicas-to-write", 1)
        self.assertRegex(self.copy_back(status=1).stderr, "'b' is not copied: NOREPLICAS")
