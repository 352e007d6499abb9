#pragma once

#include <memory>
#include <string>

#include "rankd/keyspace/tables/tables.h"

namespace rankd::keyspace {

// Where an outline finds a key's value and annex, each time that it needs them. They lie under the key's
// name, unless the handle is told that they have gone elsewhere.
class KeyHandle {
 public:
  KeyHandle(const Tables& tables, std::string_view name) : tables_(&tables), name_(name) {}

  // For listing the key, which must come before it has gone anywhere.
  const Tables& tables() const { return *tables_; }
  const std::string& name() const { return name_; }

  // Either is null if there is none.
  const Value* value() const {
    return value_ || tables_ == nullptr ? value_.get() : tables_->keys.peek(name_);
  }
  const Annex* annex() const { return tables_ == nullptr ? annex_.get() : tables_->annexes.find(name_); }
  // Whether the value is out of the keyspace, where nothing can change it.
  bool owns_value() const { return value_ != nullptr; }

  void follow(const Tables& tables, std::string_view name) {
    tables_ = &tables;
    name_ = name;
  }
  void inherit(std::shared_ptr<const Tables> tables) { tables_ = (flushed_ = std::move(tables)).get(); }
  // The name may get other values afterwards, which are not the handle's.
  void inherit(std::shared_ptr<const Value> value) {
    if (!value_) value_ = std::move(value);
  }
  // The annex is the last to go.
  void inherit(std::shared_ptr<const Annex> annex) {
    annex_ = std::move(annex);
    tables_ = nullptr;
  }

 private:
  const Tables* tables_;
  std::string name_;
  std::shared_ptr<const Tables> flushed_;
  std::shared_ptr<const Value> value_;
  std::shared_ptr<const Annex> annex_;
};

}  // namespace rankd::keyspace
