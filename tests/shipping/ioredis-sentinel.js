// Run by failover_test.py with the Sentinels' ports. It kills the primary once this says "writing".
import assert from "node:assert/strict";
import Redis from "ioredis";

const sentinels = process.argv.slice(2).map((port) => ({ host: "127.0.0.1", port: Number(port) }));
const client = new Redis({ sentinels, name: "boards", maxRetriesPerRequest: null });
client.on("error", () => {}); // refused connections, while there is no primary

const serverId = async () => (await client.info("server")).match(/run_id:(\w+)/)[1];
const first = await serverId();

// ioredis resends what was not answered, so each submit has an ID.
const players = [];
let longest = 0;
for (let server = first; server === first; ) {
  const player = `player${players.length}`;
  const started = performance.now();
  // A WAIT that was resent to the new primary says nothing of a write that went to the old one.
  for (let confirmed = false; !confirmed; ) {
    await client.call("LB.SUBMIT", "board", player, 1, "MODE", "ADD", "ID", "match");
    const replicas = await client.wait(2, 100);
    const before = server;
    server = await serverId();
    confirmed = server === before && (replicas === 2 || server !== first);
  }
  longest = Math.max(longest, performance.now() - started);
  if (players.push(player) === 200) console.log("writing");
}

assert.deepEqual(await client.zrevrange("board", 0, -1), players);
assert.equal(await client.zcount("board", 1, 1), players.length);
console.log(`ioredis waited ${(longest / 1000).toFixed(2)} s for the failover`);
client.disconnect();
