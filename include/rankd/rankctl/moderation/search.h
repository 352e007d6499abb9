#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rankd/rankctl/boards/fact.h"
#include "rankd/rankctl/command_line.h"

namespace rankd::rankctl {

// What one board holds about a member.
struct Finding {
  std::string key;
  std::vector<Fact> facts;

  bool knows_member() const { return !facts.empty(); }
  bool hides_member() const;
};

// Asks a database's boards about one member.
struct Search {
  std::string member;
  std::string glob = "*";

  // Declares the MEMBER argument, under that name, and --match.
  void add_options(OptionList& list, const std::string& argument_name);

  // Gives a finding for each board whose key matches, in order of key, whether or not it knows the member.
  // Views are left out, since they follow their sources. A board that refuses to answer is named on
  // standard error, and counted in `refusals`.
  Result<std::vector<Finding>> run(Connection& server, size_t& refusals) const;
};

// Fails if any board refused, so that nobody takes a part of the job for the whole.
Status require_no_refusals(size_t refusals);

}  // namespace rankd::rankctl
