// COMMAND and its subcommands, which describe the table to clients.

#include "commands/families.h"
#include "commands/syntax.h"
#include "rankd/base/glob.h"
#include "rankd/commands/engine.h"

namespace rankd::commands {
namespace {

// The release that first had every command in the table.
constexpr std::string_view kFirstRelease = "0.1.0";

resp::Writer& write_name(resp::Writer& reply, std::string_view name) {
  reply.bulk(name);
  return reply;
}

void write_word_set(resp::Writer& reply, const std::vector<std::string_view>& words) {
  reply.set(words.size());
  for (const std::string_view word : words) reply.status(word);
}

std::vector<std::string_view> flag_names(const Row& row) {
  constexpr std::pair<unsigned, std::string_view> kNames[] = {
      {kWrite | kMayWrite, "write"}, {kGrows, "denyoom"}, {kAdmin, "admin"},        {kBlocking, "blocking"},
      {kNotLogged, "skip_slowlog"},  {kFast, "fast"},     {kBeforeAuth, "no_auth"}, {kNotInMulti, "no_multi"},
  };
  std::vector<std::string_view> names;
  if ((row.flags & (kRead | kWrite | kMayWrite)) == kRead) names.emplace_back("readonly");
  for (const auto& [flag, name] : kNames) {
    if ((row.flags & flag) != 0) names.push_back(name);
  }
  if (row.keys.count_at > 0) names.emplace_back("movablekeys");
  return names;
}

std::vector<std::string_view> category_names(const Row& row) {
  std::vector<std::string_view> names;
  if ((row.flags & (kRead | kWrite)) != 0)
    names.emplace_back((row.flags & (kWrite | kMayWrite)) != 0 ? "@write" : "@read");
  if (row.family->group == "sorted-set") names.emplace_back("@sortedset");
  if ((row.flags & kAdmin) != 0) names.emplace_back("@admin");
  names.emplace_back((row.flags & kFast) != 0 ? "@fast" : "@slow");
  if ((row.flags & kBlocking) != 0) names.emplace_back("@blocking");
  return names;
}

void write_key_search(resp::Writer& reply, std::string_view type,
                      std::initializer_list<std::pair<std::string_view, int>> numbers) {
  reply.map(2);
  write_name(reply, "type").bulk(type);
  write_name(reply, "spec").map(numbers.size());
  for (const auto& [name, number] : numbers) write_name(reply, name).integer(number);
}

void write_key_specs(resp::Writer& reply, const Row& row) {
  const auto begin_spec = [&](int index) {
    reply.map(3);
    write_word_set(write_name(reply, "flags"), {(row.flags & (kWrite | kMayWrite)) != 0 ? "RW" : "RO"});
    write_key_search(write_name(reply, "begin_search"), "index", {{"index", index}});
    reply.bulk("find_keys");
  };
  const KeyPositions& keys = row.keys;
  reply.set((keys.first > 0 ? 1 : 0) + (keys.count_at > 0 ? 1 : 0));
  if (keys.first > 0) {
    begin_spec(keys.first);
    const int last = keys.last < 0 ? keys.last : keys.last - keys.first;
    write_key_search(reply, "range", {{"lastkey", last}, {"keystep", 1}, {"limit", 0}});
  }
  if (keys.count_at > 0) {
    begin_spec(keys.count_at);
    write_key_search(reply, "keynum", {{"keynumidx", 0}, {"firstkey", 1}, {"keystep", 1}});
  }
}

void write_command_info(resp::Writer& reply, const Row& row) {
  reply.array(10);
  reply.bulk(row.name);
  reply.integer(row.arity);
  write_word_set(reply, flag_names(row));
  reply.integer(row.keys.first);
  reply.integer(row.keys.last);
  reply.integer(row.keys.first > 0 ? 1 : 0);
  write_word_set(reply, category_names(row));
  reply.set(0);  // tips
  write_key_specs(reply, row);
  reply.array(row.subcommands.size());
  for (const Row* subcommand : row.subcommands) write_command_info(reply, *subcommand);
}

void write_parameters(resp::Writer& reply, const std::vector<Parameter>& parameters) {
  constexpr std::string_view kTypes[] = {"string", "pure-token", "block", "oneof"};
  reply.array(parameters.size());
  for (const Parameter& parameter : parameters) {
    std::vector<std::string_view> flags;
    if (parameter.optional) flags.emplace_back("optional");
    if (parameter.multiple) flags.emplace_back("multiple");
    const bool is_key = parameter.kind == Parameter::Kind::kValue && parameter.name == "key";
    reply.map(2 + (parameter.token.empty() ? 0 : 1) + (flags.empty() ? 0 : 1) +
              (parameter.parts.empty() ? 0 : 1));
    write_name(reply, "name").bulk(parameter.name);
    write_name(reply, "type").bulk(is_key ? "key" : kTypes[static_cast<size_t>(parameter.kind)]);
    if (!parameter.token.empty()) write_name(reply, "token").bulk(parameter.token);
    if (!flags.empty()) write_word_set(write_name(reply, "flags"), flags);
    if (!parameter.parts.empty()) write_parameters(write_name(reply, "arguments"), parameter.parts);
  }
}

void write_command_docs(resp::Writer& reply, const std::vector<const Row*>& rows) {
  reply.map(rows.size());
  for (const Row* row : rows) {
    write_name(reply, row->name).map(3 + (row->syntax.empty() ? 0 : 1) + (row->subcommands.empty() ? 0 : 1));
    write_name(reply, "summary").bulk(row->summary);
    write_name(reply, "since").bulk(kFirstRelease);
    write_name(reply, "group").bulk(row->family->group);
    if (!row->syntax.empty()) write_parameters(write_name(reply, "arguments"), parse_syntax(row->syntax));
    if (row->subcommands.empty()) continue;
    write_command_docs(write_name(reply, "subcommands"), {row->subcommands.begin(), row->subcommands.end()});
  }
}

// The rows that the arguments name, with null for an unknown name; or, with none, all but subcommands.
std::vector<const Row*> named_rows(Call& call) {
  std::vector<const Row*> rows;
  if (call.args.done()) {
    for (const Row& row : call.engine.table().rows()) {
      if (!row.is_subcommand()) rows.push_back(&row);
    }
  }
  while (!call.args.done()) rows.push_back(call.engine.table().find_name(call.args.text()));
  return rows;
}

Status command_info(Call& call) {
  const std::vector<const Row*> rows = named_rows(call);
  call.reply.array(rows.size());
  for (const Row* row : rows) row != nullptr ? write_command_info(call.reply, *row) : call.reply.null();
  return {};
}

Status command_docs(Call& call) {
  std::vector<const Row*> rows;
  for (const Row* row : named_rows(call)) {
    if (row != nullptr && std::find(rows.begin(), rows.end(), row) == rows.end()) rows.push_back(row);
  }
  write_command_docs(call.reply, rows);
  return {};
}

Status command_count(Call& call) {
  call.reply.integer(static_cast<int64_t>(named_rows(call).size()));
  return {};
}

Status command_list(Call& call) {
  Arguments& args = call.args;
  std::string pattern = "*";
  std::string category;
  if (args.take("FILTERBY")) {
    if (args.take("PATTERN")) {
      pattern = to_lower(args.text());
    } else if (args.take("ACLCAT")) {
      category = "@" + to_lower(args.text());
    } else {
      args.fail_syntax();
    }
  }
  RANKD_TRY(args.finish());
  const size_t mark = call.reply.mark();
  size_t count = 0;
  for (const Row& row : call.engine.table().rows()) {
    const auto categories = category_names(row);
    if (!category.empty() && std::count(categories.begin(), categories.end(), category) == 0) continue;
    if (!glob_match(pattern, row.name)) continue;
    call.reply.bulk(row.name);
    ++count;
  }
  call.reply.array_since(mark, count);
  return {};
}

Status command_getkeys(Call& call) {
  const Request request = call.args.texts(call.args.remaining());
  const Row* const row = call.engine.table().find(request);
  if (row == nullptr) return fail("Invalid command specified");
  if (row->keys.first == 0 && row->keys.count_at == 0) return fail("The command has no key arguments");
  if (!row->accepts(request.size())) return fail("Invalid number of arguments specified for command");
  std::vector<std::string_view> keys;
  for_each_key(row->keys, request, [&](std::string_view key) { keys.push_back(key); });
  if (keys.empty()) return fail("Invalid arguments specified for command");
  call.reply.array(keys.size());
  for (const std::string_view key : keys) call.reply.bulk(key);
  return {};
}

constexpr Command kIntrospectionCommands[] = {
    {"command", -1, 0, kNoKeys, command_info, "", "Describes every command, as COMMAND INFO does."},
    {"command|count", 2, 0, kNoKeys, command_count, "", "Counts the commands."},
    {"command|info", -2, 0, kNoKeys, command_info, "[command-name [command-name ...]]",
     "Gives commands' arity, flags and key positions."},
    {"command|docs", -2, 0, kNoKeys, command_docs, "[command-name [command-name ...]]",
     "Gives commands' summaries and arguments, which redis-cli shows as hints."},
    {"command|list", -2, 0, kNoKeys, command_list, "[FILTERBY <PATTERN pattern | ACLCAT category>]",
     "Lists the names of commands."},
    {"command|getkeys", -3, 0, kNoKeys, command_getkeys, "command [arg [arg ...]]",
     "Picks out a command's keys."},
};

}  // namespace

Family introspection_family() { return {"Server", "server", kIntrospectionCommands}; }

}  // namespace rankd::commands
