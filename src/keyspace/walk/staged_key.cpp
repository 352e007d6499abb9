#include "rankd/keyspace/walk/staged_key.h"

#include "rankd/keyspace/changes/unit.h"
#include "rankd/keyspace/database.h"

namespace rankd::keyspace {
namespace {

bool holds_anything(const Database& database, std::string_view name) {
  return database.keys().find(name) || database.annexes().find(name) != nullptr;
}

std::string free_staging_name(const Database& staging) {
  for (uint64_t number = 1;; ++number) {
    std::string name = std::to_string(number);
    if (!holds_anything(staging, name) && !staging.common().staging.in_use.contains(name)) return name;
  }
}

}  // namespace

StagedKey::StagedKey(Database& target, std::string_view name)
    : target_(target),
      staging_(*target.common().staging.database),
      name_(name),
      staging_name_(free_staging_name(staging_)),
      watch_(target, name, [this] { target_changed_ = true; }) {
  staging_.common().staging.in_use.insert(staging_name_);
}

StagedKey::~StagedKey() { staging_.common().staging.in_use.erase(staging_name_); }

bool StagedKey::spoiled() const { return target_changed_ || (begun_ && value() == nullptr); }

const Value* StagedKey::value() const { return staging_.keys().peek(staging_name_); }

Status StagedKey::add(const Change& change) {
  // There must also be room to select the key, and for the time.
  constexpr size_t kOverhead = 64;
  const auto* const load = std::get_if<change::Load>(&change);
  encoded_.clear();
  if (load == nullptr) encode_change(change, encoded_);
  RANKD_TRY(staging_.common().journal.reserve(
      kOverhead + (load != nullptr ? load->entries.size() + kOverhead : encoded_.size())));
  staging_.commit(staging_name_, change);
  begun_ = begun_ || value() != nullptr;
  return {};
}

bool StagedKey::make_way_for_clearing(Budget& budget) {
  return staging_.common().keepers.finish({kStagingDatabase, staging_name_}, budget);
}

Status StagedKey::publish() {
  constexpr size_t kOverhead = 128;
  // The name may have become that of a part of another key.
  RANKD_TRY(target_.find(name_, Database::Purpose::kWriting));
  RANKD_TRY(staging_.common().journal.reserve(2 * name_.size() + kOverhead));
  if (holds_anything(target_, name_)) target_.commit(name_, change::Drop{});
  if (begun_) staging_.commit(staging_name_, change::Rename{static_cast<uint8_t>(target_.number()), name_});
  return {};
}

void sweep_staging(Database& staging) {
  std::vector<std::string> abandoned;
  for (ranking::Cursor key = staging.keys().index().first(); key; key.advance()) {
    if (!staging.common().staging.in_use.contains(key.member())) abandoned.emplace_back(key.member());
  }
  for (const std::string& name : abandoned) staging.commit(name, change::Drop{});
}

}  // namespace rankd::keyspace
