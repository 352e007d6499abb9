#pragma once

#include "rankd/keyspace/edits/edit.h"

// What an operator does to put a board right. None of it goes by the board's contest rules or its GRACE.
// Each returns whether it changed anything, and a refusal changes nothing.
namespace rankd::keyspace {

// Sets the member's entry in the one board that the name stands for, or removes it if there is no score.
Result<bool> fix_entry(Database& database, std::string_view name, std::string_view member,
                       std::optional<std::string_view> score, std::optional<Nanos> at);

// Returns how many of the members it changed. It finishes the edit.
size_t set_hidden(Edit& edit, Texts members, bool hidden);

// Refuses a name that the board knows already.
Result<bool> rename_member(Edit& edit, std::string_view member, std::string_view name);
bool forget_member(Edit& edit, std::string_view member);
// For a key that may have vanished, or hold something else by now. Returns whether its annex knew the
// member.
bool forget_in_annex(Database& database, std::string_view name, std::string_view member);

}  // namespace rankd::keyspace
