<?php

declare(strict_types=1);

const NAMES = ['Ann', 'Bob', 'Cy', 'Dee', 'Eve', 'Fay', 'Gus', 'Hal', 'Ivy', 'Jo', 'Kim', 'Lee'];
const LAPS = [82.31, 81.046, 83.18, 81.046, 84.9, 81.44, 82.6, 80.7, 83.515, 81.938, 80.961, 85.004];

/** @param list<array{int, string, string, int, list<string>}> $rows */
function printRows(array $rows): void
{
    foreach ($rows as [$rank, , $seconds, , [$name]]) {
        echo "$rank. $name $seconds\n";
    }
}

$url = parse_url(getenv('REDIS_URL') ?: 'redis://localhost:6379');
$redis = new Redis();
$redis->connect($url['host'], $url['port']);

// Lap times have three exact decimal places, and the lowest wins.
$redis->rawCommand('LB.CREATE', 'laps', 'FIELDS', 'seconds:dec3:asc');
foreach (NAMES as $i => $name) {
    $redis->hSet("user:u$i", 'name', $name);
    $redis->zAdd('laps', ['LT'], LAPS[$i], "u$i");
}

echo "Top ten\n";
printRows($redis->rawCommand('LB.TOP', 'laps', 10, 'JOIN', 'user:*', 'name'));
echo "Around Ivy\n";
printRows($redis->rawCommand('LB.AROUND', 'laps', 'u8', 1, 'JOIN', 'user:*', 'name'));
