#include "commands/families.h"

namespace rankd::commands {

Family member_family();
Family range_family();
Family pop_family();
Family combine_family();

std::vector<Family> sorted_set_families() {
  return {member_family(), range_family(), pop_family(), combine_family()};
}

}  // namespace rankd::commands
