// Run by clients_test.py, against a new server at REDIS_URL.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createClient } from "redis";

const client = await createClient({ url: process.env.REDIS_URL }).connect();
after(() => client.close());

test("it speaks RESP3", async () => {
  assert.equal((await client.clientInfo()).resp, 3);
});

test("equal scores rank by arrival", async () => {
  for (const name of ["mia", "zed", "ada"]) await client.zIncrBy("ties", 10, name);
  assert.deepEqual(await client.zRangeWithScores("ties", 0, 1, { REV: true }), [
    { value: "mia", score: 10 },
    { value: "zed", score: 10 },
  ]);
});

test("doubles and nulls", async () => {
  await client.zAdd("numbers", [{ value: "a", score: Infinity }, { value: "b", score: 0.1 }]);
  assert.deepEqual(await client.zmScore("numbers", ["a", "b", "c"]), [Infinity, 0.1, null]);
  assert.deepEqual(await client.zRankWithScore("numbers", "b"), { rank: 0, score: 0.1 });
  assert.deepEqual(await client.zPopMin("numbers"), { value: "b", score: 0.1 });
  assert.deepEqual(await client.zPopMinCount("numbers", 2), [{ value: "a", score: Infinity }]);
});

test("a transaction", async () => {
  assert.deepEqual(await client.multi().zIncrBy("multi", 2, "a").expire("multi", 60).exec(), [2, 1]);
});

test("a pipeline, and a scan of what it wrote", async () => {
  await Promise.all(Array.from({ length: 1000 }, (_, i) => client.zIncrBy("many", i, `m${i}`)));
  const seen = new Set();
  for await (const page of client.zScanIterator("many")) page.forEach(({ value }) => seen.add(value));
  assert.equal(seen.size, 1000);
});

test("a map from a leaderboard command", async () => {
  await client.sendCommand(["LB.SUBMIT", "info", "ada", "1"]);
  assert.equal((await client.sendCommand(["LB.INFO", "info"])).members, 1);
});
