#include "plus.h"

#include "commands/boards.h"
#include "rankd/cluster/errands/answers.h"
#include "rankd/cluster/member.h"

namespace rankd::commands {
namespace {

template <typename T>
void drop_repeats(std::vector<T>& items) {
  std::sort(items.begin(), items.end(), std::less<>());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

Status PlusSets::read_option(Call& call) {
  if (call.args.done()) return fail("syntax error: PLUS needs the key of a set");
  const std::string_view key = call.args.key();
  RANKD_TRY(call.args.status());
  cluster::Member* const member = cluster::Member::of(call.engine);
  const Result<bool> is_elsewhere = member != nullptr ? member->fetcher().is_elsewhere(call, key) : false;
  RANKD_TRY(is_elsewhere);
  if (*is_elsewhere) {
    elsewhere_.push_back(key);
    return {};
  }
  const auto set = database_of(call).read_as<keyspace::SetValue>(key);
  RANKD_TRY(set);
  local_keys_.push_back(key);
  if (*set != nullptr) sets_.push_back(*set);
  return {};
}

Result<bool> PlusSets::fetch(Call& call) {
  if (elsewhere_.empty()) return true;
  RANKD_TRY(call.args.status());
  cluster::Courier& courier = cluster::Member::of(call.engine)->courier();
  const auto* const kept =
      call.session.wait ? std::any_cast<cluster::Answers>(&call.session.wait->notes) : nullptr;
  cluster::Answers answers = kept != nullptr ? *kept : cluster::Answers();
  drop_repeats(elsewhere_);
  std::vector<const Result<cluster::PeerReply>*> replies;
  replies.reserve(elsewhere_.size());
  for (const std::string_view key : elsewhere_) {
    const std::string_view command[] = {"SMEMBERS", key};
    replies.push_back(answers.ask(courier, command));
  }
  if (answers.await(courier, call.session)) {
    call.session.wait->notes = std::move(answers);
    return false;
  }
  for (const Result<cluster::PeerReply>* const reply : replies) {
    RANKD_TRY(*reply);
    keyspace::SetValue& set = fetched_.emplace_back();
    for (const cluster::PeerReply& member : (*reply)->items) set.add(member.text.value_or(""));
    sets_.push_back(&set);
  }
  return true;
}

std::span<const keyspace::SetValue* const> PlusSets::all() {
  drop_repeats(sets_);
  return sets_;
}

}  // namespace rankd::commands
