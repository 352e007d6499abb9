#pragma once

#include <string>
#include <vector>

#include "rankd/keyspace/options.h"

namespace rankd::keyspace {

// What a write to a missing key makes: the settings `default-ties` and `board`.
class Defaults {
 public:
  Defaults();

  // `ties` is first, last or member. It holds for the templates that name none, too.
  static Result<Defaults> make(std::string_view ties);
  // `words` are a glob and then the options of LB.CREATE. The first template to match wins.
  Status add_template(std::span<const std::string> words);

  const SharedOptions& plain() const { return plain_; }
  const SharedOptions& options_for(std::string_view key) const;
  // The glob that matches, or null.
  const std::string* template_for(std::string_view key) const;

 private:
  struct Template {
    std::string glob;
    SharedOptions options;
  };

  explicit Defaults(ranking::Ties ties);
  const Template* match(std::string_view key) const;

  SharedOptions plain_;
  std::vector<Template> templates_;
};

}  // namespace rankd::keyspace
