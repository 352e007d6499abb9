// A leaderboard on rankd with go-redis, over RESP3.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/redis/go-redis/v9"
)

var (
	names  = []string{"Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lee"}
	points = []float64{310, 520, 180, 520, 90, 440, 260, 700, 150, 380, 610, 40}
)

func main() {
	options, err := redis.ParseURL(cmp.Or(os.Getenv("REDIS_URL"), "redis://localhost:6379"))
	if err != nil {
		log.Fatal(err)
	}
	options.Protocol = 3
	client := redis.NewClient(options)
	defer client.Close()
	if err := play(context.Background(), client); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context, client *redis.Client) error {
	for i, name := range names {
		id := fmt.Sprint("u", i)
		if err := client.HSet(ctx, "user:"+id, "name", name).Err(); err != nil {
			return err
		}
		if err := client.ZIncrBy(ctx, "game", points[i], id).Err(); err != nil {
			return err
		}
	}

	fmt.Println("Top ten")
	if err := printRows(client.Do(ctx, "LB.TOP", "game", 10, "JOIN", "user:*", "name")); err != nil {
		return err
	}
	fmt.Println("Around Ivy")
	if err := printRows(client.Do(ctx, "LB.AROUND", "game", "u8", 1, "JOIN", "user:*", "name")); err != nil {
		return err
	}

	// In RESP3, LB.INFO arrives as a map.
	info, err := client.Do(ctx, "LB.INFO", "game").Result()
	if err != nil {
		return err
	}
	fmt.Println(info.(map[any]any)["members"], "players")
	return nil
}

// A row is [rank, member, score, time, joined fields].
func printRows(reply *redis.Cmd) error {
	rows, err := reply.Slice()
	for _, element := range rows {
		row := element.([]any)
		fmt.Printf("%d. %s %s\n", row[0], row[4].([]any)[0], row[2])
	}
	return err
}
