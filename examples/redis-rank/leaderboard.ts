import { Redis } from "ioredis";
import { type Entry, PeriodicLeaderboard } from "redis-rank";

const NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lee"];
const POINTS = [310, 520, 180, 520, 90, 440, 260, 700, 150, 380, 610, 40];

const client = new Redis(process.env.REDIS_URL ?? "redis://localhost:6379");

async function print(entries: Entry[]): Promise<void> {
  for (const { rank, id, score } of entries) {
    console.log(`${rank}. ${await client.hget(`user:${id}`, "name")} ${score}`);
  }
}

const monthly = new PeriodicLeaderboard(client, "game", {
  cycle: "monthly",
  leaderboardOptions: { sortPolicy: "high-to-low", updatePolicy: "best" },
});
const march = monthly.getLeaderboardAt(new Date("2026-03-15"));
for (const [i, name] of NAMES.entries()) {
  await client.hset(`user:u${i}`, "name", name);
  await march.updateOne(`u${i}`, POINTS[i]);
}

console.log("Top ten");
await print(await march.top(10));
console.log("Around Ivy");
await print(await march.around("u8", 1));

const april = monthly.getLeaderboardAt(new Date("2026-04-15"));
await april.updateOne("u8", 75);
console.log(`April, one of ${(await monthly.getExistingKeys()).length} months`);
await print(await april.top(10));

await client.quit();
