#include "join.h"

#include "commands/boards.h"
#include "commands/text_reply.h"
#include "rankd/cluster/member.h"
#include "rankd/ranking/standings.h"

namespace rankd::commands {

class Join::KeptHashes {
 public:
  using Fields = std::vector<std::optional<std::string>>;

  KeptHashes(const Call& call, Join join)
      : database_(database_of(call)),
        join_(std::move(join)),
        is_cached_(call.session.tracker != nullptr),
        expiry_horizon_(database_.common().time.expiry_horizon()),
        tap_(call.keyspace.observers(), [this](keyspace::Key key, const keyspace::Change& change) {
          if (!visit_changing_names(database_.number(), key, change, [this](auto name) { keep(name); }))
            is_spoiled_ = true;
        }) {}

  // Null if the key has not changed.
  const Fields* find(std::string_view key) const {
    const auto found = by_key_.find(key);
    return found != by_key_.end() ? &found->second : nullptr;
  }
  // For a key that has not changed, even if its time has run out since the start.
  const keyspace::HashValue* unchanged_hash(std::string_view key) const {
    const ranking::Cursor entry = database_.keys().find(key);
    const bool is_live = entry && keyspace::KeyTable::deadline(entry) >= expiry_horizon_;
    return is_live ? keyspace::KeyTable::value(entry).as<keyspace::HashValue>() : nullptr;
  }
  // A client that caches would hear of no change that came before its row was written.
  bool is_spoiled() const { return is_spoiled_ || (is_cached_ && !by_key_.empty()); }

 private:
  void keep(std::string_view key) {
    if (!key.starts_with(join_.before_) || !key.ends_with(join_.after_) || by_key_.contains(key)) return;
    const auto* const hash = unchanged_hash(key);
    Fields& fields = by_key_[std::string(key)];
    for (const std::string_view field : join_.fields_)
      fields.emplace_back(hash != nullptr ? hash->find(field) : std::nullopt);
  }

  const keyspace::Database& database_;
  Join join_;
  bool is_cached_;
  Millis expiry_horizon_;
  bool is_spoiled_ = false;
  std::map<std::string, Fields, std::less<>> by_key_;
  keyspace::Tap tap_;
};

void Join::hold_still(const Call& call) { kept_ = std::make_shared<KeptHashes>(call, *this); }

bool Join::is_spoiled() const { return kept_->is_spoiled(); }

Join::Join(Arguments& args) {
  if (args.remaining() < 2) args.fail(fail("syntax error: JOIN needs a key pattern and a list of fields"));
  const std::string_view pattern = args.key();
  const std::string_view fields = args.text();
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos || pattern.find('*', star + 1) != std::string_view::npos) {
    args.fail(fail("bad JOIN pattern {}: expected one *, which stands for the member", quote(pattern)));
  } else if (static_cast<size_t>(std::count(fields.begin(), fields.end(), ',')) >= kMaxFields) {
    args.fail(fail(Code::kLimit, "JOIN has too many fields: the limit is {}", kMaxFields));
  } else {
    before_ = pattern.substr(0, star);
    key_ = before_;
    after_ = pattern.substr(star + 1);
    fields_ = split(fields, ',');
  }
}

void Join::prefetch(const Call& call, const ranking::Board& board, ranking::Range places) const {
  // Any more would push each other out of the cache before they were read.
  constexpr size_t kMostAhead = 1024;
  places.to = std::min(places.to, places.from + kMostAhead);
  std::vector<ranking::Hash> keys;
  keys.reserve(places.size());
  ranking::Standings(board).walk(
      places, false, ranking::RankStyle::kStrict,
      [&](ranking::Cursor entry, size_t) { keys.emplace_back(key_of(entry.member())); });
  database_of(call).keys().prefetch(keys);
}

Status Join::check(const Call& call, std::string_view member) const {
  const std::string_view key = key_of(member);
  RANKD_TRY(call.require_readable(key));
  if (cluster::Member* const in_cluster = cluster::Member::of(call.engine))
    RANKD_TRY(in_cluster->fetcher().is_elsewhere(call, key));
  return {};
}

Status Join::write(const Call& call, std::string_view member) const {
  const std::string_view key = key_of(member);
  RANKD_TRY(call.require_readable(key));
  if (cluster::Member* const in_cluster = cluster::Member::of(call.engine)) [[unlikely]] {
    const Result<bool> is_elsewhere = in_cluster->fetcher().is_elsewhere(call, key);
    RANKD_TRY(is_elsewhere);
    if (*is_elsewhere) {
      in_cluster->fetcher().leave_gap(call, key, fields_);
      return {};
    }
  }
  if (const KeptHashes::Fields* const kept = kept_ ? kept_->find(key) : nullptr) {
    call.reply.array(kept->size());
    for (const auto& text : *kept) write_text_or_null(call.reply, text ? &*text : nullptr);
    return {};
  }
  const keyspace::Value* const value = database_of(call).peek(key);
  const auto* hash = value != nullptr ? value->as<keyspace::HashValue>() : nullptr;
  if (kept_) hash = kept_->unchanged_hash(key);
  call.reply.array(fields_.size());
  for (const std::string_view field : fields_) {
    write_text_or_null(call.reply, hash != nullptr ? hash->find(field) : std::nullopt);
  }
  return {};
}

std::string_view Join::key_of(std::string_view member) const {
  key_.resize(before_.size() + member.size() + after_.size());
  std::ranges::copy(after_, copy_bytes(member, key_.data() + before_.size()));
  return key_;
}

// It steps over the values of the other options, since metadata or a member may read "JOIN" too.
void find_option_keys(Request request, size_t first, const AddKey& add) {
  constexpr std::pair<std::string_view, size_t> kValues[] = {
      {"JOIN", 2}, {"PLUS", 1},       {"RANKS", 1}, {"WITHIN", 1}, {"MODE", 1},  {"AT", 1},    {"META", 1},
      {"ID", 1},   {"WITHPASSED", 1}, {"GROUP", 2}, {"OFFSET", 1}, {"AFTER", 3}, {"LIMIT", 2}, {"SINCE", 1},
  };
  for (size_t at = first; at + 1 < request.size(); ++at) {
    const auto* const option = std::find_if(std::begin(kValues), std::end(kValues), [&](const auto& known) {
      return equals_ignoring_case(known.first, request[at]);
    });
    if (option == std::end(kValues)) continue;
    if (option->first == "JOIN" || option->first == "PLUS") add(request[at + 1], option->first == "JOIN");
    at += option->second;
  }
}

}  // namespace rankd::commands
