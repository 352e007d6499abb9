#include "rankd/base/text.h"
#include "rankd/rankctl/migrate/scan.h"
#include "rankd/rankctl/migrate/servers.h"
#include "rankd/rankctl/migrate/source.h"
#include "rankd/rankctl/terminal/console.h"

namespace rankd::rankctl {
namespace {

Result<std::vector<Endpoint>> ask_primaries(Connection& node) {
  const auto nodes = node.call({"CLUSTER", "NODES"});
  if (!nodes.ok()) {
    return fail("the source is part of a cluster, whose other nodes cannot be found: {}",
                nodes.error().message);
  }
  return parse_cluster_primaries(nodes->text(), node.endpoint());
}

// A server that is not in a cluster is the only shard.
struct Shard {
  Connection connection;
  std::string writes_before;    // The server's writes advance this count.
  std::vector<ListedKey> read;  // These are the sorted sets, with the sizes of their copies.

  std::string count_writes() { return ask_info(connection, "persistence", "rdb_changes_since_last_save"); }
};

class LiveSource : public Source {
 public:
  LiveSource(std::vector<Shard> shards, bool is_cluster)
      : shards_(std::move(shards)), is_cluster_(is_cluster) {}

  Status read(const Selection& selection, SkippedKeys& skipped, const Receiver& receive) override {
    for (Shard& shard : shards_) shard.writes_before = shard.count_writes();
    const auto layout = ask_layout();
    RANKD_TRY(layout);
    for (Shard& shard : shards_) RANKD_TRY(read_shard(shard, selection, skipped, receive));
    const auto final_layout = ask_layout();
    RANKD_TRY(final_layout);
    if (*layout == *final_layout) return {};
    return fail("the cluster moved slots meanwhile, so keys may have been missed; run this again");
  }

  Status report_changes() override {
    size_t sets = 0;
    size_t resized = 0;
    bool written_to = false;
    for (Shard& shard : shards_) {
      std::vector<ListedKey> now = shard.read;
      RANKD_TRY(measure_keys(shard.connection, now));
      for (size_t i = 0; i < now.size(); ++i) {
        if (now[i].size == shard.read[i].size) continue;
        ++resized;
        say(fmt::format("warning: {} changed at the source: the copy has {}, and the source now has {}",
                        quote(now[i].key), counted(shard.read[i].size, "member"), now[i].size));
      }
      sets += now.size();
      written_to = written_to || shard.count_writes() != shard.writes_before;
    }
    if (written_to) say("warning: the source took writes during the copy, so scores may be out of date");
    if (written_to || resized > 0) {
      say("for an exact copy, use --follow, or stop the writers and run rankctl verify --fix");
    }
    return resized == 0 && sets > 0 ? print("The member counts match the source's.\n") : Status();
  }

 private:
  // Returns a text that changes when a slot moves.
  Result<std::string> ask_layout() {
    std::string layout;
    if (!is_cluster_) return layout;
    for (Shard& shard : shards_) {
      // Only the two nodes of a move know that it has begun, so each is asked.
      RANKD_TRY(ask_primaries(shard.connection));
      const auto slots = shard.connection.call({"CLUSTER", "SLOTS"});
      RANKD_TRY(slots);
      for (size_t i = 0; i < slots->size(); ++i) {
        const Reply range = (*slots)[i];
        layout += fmt::format("{}-{} {}\n", range[0].integer(), range[1].integer(), range[2][2].text());
      }
    }
    return layout;
  }

  static Status read_shard(Shard& shard, const Selection& selection, SkippedKeys& skipped,
                           const Receiver& receive) {
    const auto listed = list_keys(shard.connection, selection, skipped);
    RANKD_TRY(listed);
    size_t total = 0;
    for (const ListedKey& key : *listed) total += key.size;
    Progress progress("Going through the source", total);
    for (std::span<const ListedKey> rest = *listed; !rest.empty();) {
      const auto batch = take_batch(rest);
      auto copies = read_keys(shard.connection, batch);
      RANKD_TRY(copies);
      for (const KeyCopy& copy : *copies) {
        if (copy.missing()) {
          say(quote(copy.key) + " expired or was deleted before it was read");
        } else if (copy.type == KeyType::kSortedSet) {
          shard.read.push_back({copy.key, copy.type, copy.scores.size()});
        }
      }
      std::erase_if(*copies, [](const KeyCopy& copy) { return copy.missing(); });
      RANKD_TRY(receive(*copies));
      for (const ListedKey& key : batch) progress.advance(key.size);
    }
    return {};
  }

  std::vector<Shard> shards_;
  const bool is_cluster_;
};

}  // namespace

Result<std::unique_ptr<Source>> open_live_source(Connection server) {
  std::vector<Shard> shards;
  const bool is_cluster = is_cluster_node(server);
  if (is_cluster) {
    const auto primaries = ask_primaries(server);
    RANKD_TRY(primaries);
    for (const Endpoint& primary : *primaries) {
      auto connection = Connection::open(primary);
      if (!connection.ok())
        return fail("a primary of the cluster is out of reach: {}", connection.error().message);
      shards.push_back({std::move(*connection)});
    }
  } else {
    shards.push_back({std::move(server)});
  }
  return std::unique_ptr<Source>(std::make_unique<LiveSource>(std::move(shards), is_cluster));
}

}  // namespace rankd::rankctl
