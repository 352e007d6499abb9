#include "commands/values/values.h"

#include <string>
#include <type_traits>
#include <vector>

#include "commands/scan.h"

namespace rankd::commands {

Error unpaired_arguments(const Call& call) {
  return redis_error("wrong number of arguments for '{}' command", to_lower(call.args.all()[0]));
}

Status check_string_size(const Call& call, size_t size) {
  if (size > call.settings.proto_max_bulk_len) {
    return redis_error("string exceeds maximum allowed size (proto-max-bulk-len)");
  }
  if (size > StringValue::kMaxSize)
    return fail(Code::kLimit, "a string holds at most {} bytes", StringValue::kMaxSize);
  return {};
}

Status check_field(std::string_view field, std::string_view value) {
  constexpr size_t kLimit = keyspace::change::kMaxValueText;
  if (field.size() <= kLimit && value.size() <= kLimit) return {};
  const bool is_field = field.size() > kLimit;
  return fail(Code::kLimit, "the {} is too long: {} bytes, and the limit is {}",
              is_field ? "field" : "field's value", (is_field ? field : value).size(), kLimit);
}

Status reserve_changes(const Call& call, size_t changes, size_t bytes) {
  // A change has a number and the lengths of its texts. The command may also select and drop its key,
  // set a deadline, and cut a long string into pieces.
  constexpr size_t kPerChange = 16;
  constexpr size_t kPerCommand = 1024;
  return call.keyspace.journal().reserve(kPerCommand + changes * kPerChange + bytes);
}

Status reserve_arguments(const Call& call) {
  size_t bytes = 0;
  for (const std::string_view argument : call.args.all()) bytes += argument.size();
  return reserve_changes(call, call.args.all().size(), bytes);
}

template <typename T>
Status scan_value(Call& call) {
  constexpr bool kIsHash = std::is_same_v<T, HashValue>;
  const auto key = call.args.key();
  Scan scan;
  scan.read_cursor(call.args);
  const auto value = read_value<T>(call, key);
  RANKD_TRY(value);
  bool names_only = !kIsHash;
  // Redis answers for a missing key before it looks at the options.
  while (*value != nullptr && !call.args.done()) {
    if (!kIsHash || !call.args.take("NOVALUES", names_only)) scan.read_option(call.args);
  }
  RANKD_TRY(call.args.status());

  const keyspace::Dictionary& items = items_of(*value);
  return scan.answer(
      call, call.args.all().subspan(1, 1), items.size(), [&items, names_only](Call& piece, Scan& going) {
        std::vector<keyspace::Dictionary::Item> found;
        going.cursor = items.scan(going.cursor, going.count, found);
        std::erase_if(found, [&](keyspace::Dictionary::Item item) { return !going.matches(item.name); });
        for (const auto& [name, text] : found) {
          piece.reply.bulk(name);
          if (!names_only) piece.reply.bulk(text);
        }
        return names_only ? found.size() : 2 * found.size();
      });
}

template Status scan_value<HashValue>(Call& call);
template Status scan_value<SetValue>(Call& call);

}  // namespace rankd::commands
