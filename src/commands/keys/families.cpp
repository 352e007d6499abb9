#include "commands/families.h"

namespace rankd::commands {

Family key_family();
Family expiry_family();

std::vector<Family> key_families() { return {key_family(), expiry_family()}; }

}  // namespace rankd::commands
