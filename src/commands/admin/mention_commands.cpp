// The commands by which `rankctl erase` finds what is left of a name that it has erased.

#include <set>

#include "commands/boards.h"
#include "commands/families.h"
#include "commands/scan.h"
#include "rankd/base/mention.h"
#include "rankd/engine/tasks/task.h"
#include "rankd/keyspace/edits/key_edits.h"
#include "rankd/keyspace/walk/describe.h"
#include "rankd/keyspace/walk/walk.h"
#include "rankd/leaderboard/history/remembered_write.h"
#include "rankd/leaderboard/matches/remembered_match.h"

namespace rankd::commands {
namespace {

// Looks for a name in the texts of the changes that would rebuild a board, which are all that a snapshot has
// of it.
class MentionFinder {
 public:
  static constexpr size_t kMostListed = 100;

  MentionFinder(std::string_view name, const keyspace::Options& options) : name_(name), options_(options) {
    look("option", "TITLE", options.title);
    if (options.profile) look("option", "PROFILE", options.profile->keys.text());
    if (options.friends) look("option", "FRIENDS", options.friends->text());
  }

  keyspace::EmitChange reader() {
    return [this](const keyspace::Change& change) {
      std::visit([this](const auto& kind) { read(kind); }, change);
      return Status();
    };
  }

  void write(resp::Writer& reply) const {
    reply.array(found_.size());
    for (const auto& [place, subject] : found_) {
      reply.array(2);
      reply.bulk(place);
      reply.bulk(subject);
    }
  }

 private:
  void look(std::string_view place, std::string_view subject, std::optional<std::string_view> text) {
    if (text && found_.size() < kMostListed && mentions(*text, name_)) found_.emplace(place, subject);
  }

  template <typename Kind>
  void read(const Kind& change) {
    if constexpr (requires { std::string_view(change.member); }) {
      look("member", change.member, change.member);
      // All that belongs to the member itself goes when that is forgotten.
      if (change.member == name_) return;
      if constexpr (requires { change.meta; }) look("metadata", change.member, change.meta);
      if constexpr (requires { change.groups; }) {
        for (const std::string_view group : change.groups) look("group", change.member, group);
      }
      if constexpr (requires { change.stints; }) {
        for (const leaderboard::Stint& stint : change.stints) look("group", change.member, stint.group);
      }
    }
    read_packed(change);
  }

  void read_packed(const auto&) {}
  void read_packed(const keyspace::change::Load& load) {
    std::vector<ranking::Word> key(options_.schema->shape().words);
    for (std::string_view rest = load.entries, member; leaderboard::unpack_entry(rest, member, key);)
      look("member", member, member);
  }
  void read_packed(const keyspace::change::Remember& remembered) {
    const auto write = leaderboard::RememberedWrite::decode(remembered.record, *options_.schema);
    look("history", remembered.member, write->meta);
    for (const leaderboard::Undo& undo : write->undos) look("history", remembered.member, undo.meta);
  }
  void read_packed(const keyspace::change::RememberMatch& remembered) {
    const auto match =
        leaderboard::matches::RememberedMatch::decode(remembered.match, *options_.match_system);
    look("match", std::to_string(match->id), match->meta);
  }

  void read_packed(const keyspace::change::AddEvent& event) {
    event.visit_fields({}, [&](std::string_view field, std::string_view value) {
      if (field == "old") look("event", event.member, value);
    });
  }
  void read_packed(const keyspace::change::DeclareView& view) {
    for (const std::string_view source : view.sources) look("source", source, source);
  }
  void read_packed(const keyspace::change::DeclareSelectiveView& declared) { read_packed(declared.view); }

  std::string_view name_;
  keyspace::Options options_;
  std::set<std::pair<std::string_view, std::string>> found_;
};

Status lb_mentions(Call& call) {
  // A board of this size has about as many entries as one command may look at.
  constexpr size_t kMostBytesAtOnce = 32 * engine::kMostStepsAtOnce;
  const auto key = call.args.key();
  const auto name = call.args.member();
  if (call.args.ok() && name.empty()) return fail("the name is empty");
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  if (reading->names_part) return fail("{} is only a part of a board: give the board's own key", quote(key));
  if (reading->value == nullptr) {
    call.reply.array(0);
    return {};
  }
  const auto finder = std::make_shared<MentionFinder>(name, *reading->options);
  keyspace::Database& database = database_of(call);
  if (keyspace::bytes_of(database, key) <= kMostBytesAtOnce || !engine::may_run_as_task(call)) {
    RANKD_TRY(keyspace::describe_key(database, key, finder->reader()));
    finder->write(call.reply);
    return {};
  }
  return engine::run_as_task(call, {call.args.all().subspan(1, 1)}, [&]() -> engine::Task {
    return [finder, walk = std::make_shared<keyspace::Walk>(database, key)](Call& slice, Budget& budget) {
      auto progress = walk->advance(budget, finder->reader());
      if (progress.ok() && *progress == keyspace::Progress::kDone) finder->write(slice.reply);
      return progress;
    };
  });
}

Status lb_vanished(Call& call) {
  Scan scan;
  scan.read_cursor(call.args);
  while (!call.args.done()) scan.read_option(call.args);
  RANKD_TRY(call.args.status());
  const keyspace::Database& database = database_of(call);
  std::vector<ranking::Cursor> keys = scan.step(database.annexes().names());
  std::erase_if(keys,
                [&](ranking::Cursor key) { return static_cast<bool>(database.keys().find(key.member())); });
  scan.write_head(call.reply, keys.size());
  for (const ranking::Cursor key : keys) call.reply.bulk(key.member());
  return {};
}

constexpr Command kMentionCommands[] = {
    {"lb.mentions", 3, kRead | kAdmin, kOneKey, lb_mentions, "key name",
     "Lists up to 100 places where a board or a view has a name as a word of its own, each with its "
     "subject."},
    {"lb.vanished", -2, kRead | kAdmin, kNoKeys, lb_vanished, "cursor [MATCH pattern] [COUNT count]",
     "Steps through the names of boards that have emptied and gone, but still have tokens. DEL removes "
     "those."},
};

}  // namespace

Family mention_family() { return {"Server", "server", kMentionCommands}; }

}  // namespace rankd::commands
