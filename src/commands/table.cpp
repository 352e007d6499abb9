#include "rankd/commands/table.h"

#include "rankd/base/check.h"
#include "rankd/commands/engine.h"

namespace rankd::commands {
namespace {

Status list_subcommands(Call& call) {
  const Row& parent = *call.engine.table().find_name(call.args.all()[0]);
  call.reply.array(1 + 2 * parent.subcommands.size());
  call.reply.status(fmt::format("{} <subcommand> [<arg> ...]. Subcommands are:", parent.title()));
  for (const Row* row : parent.subcommands) {
    const std::string word = row->title().substr(parent.name.size() + 1);
    call.reply.status(row->syntax.empty() ? word : fmt::format("{} {}", word, row->syntax));
    call.reply.status(fmt::format("    {}", row->summary));
  }
  return {};
}

}  // namespace

std::string Row::title() const {
  std::string title(name);
  for (char& letter : title) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    if (letter == '|') letter = ' ';
  }
  return title;
}

Table::Table(std::vector<Family> families) : families_(std::move(families)) {
  for (const Family& family : families_) {
    for (const Command& command : family.commands) add(command, family);
  }
  RANKD_CHECK(rows_.size() < kSlots / 2);
}

Row& Table::add(const Command& command, const Family& family) {
  RANKD_CHECK(find_name(command.name) == nullptr);
  const size_t bar = command.name.find('|');
  Row* const parent =
      bar == std::string_view::npos ? nullptr : &parent_named(command.name.substr(0, bar), family);
  Row& row = rows_.emplace_back(Row{command, &family});
  slots_[slot_of(row.name)] = &row;
  if (parent == nullptr) return row;

  row.first_argument = 2;
  parent->subcommands.push_back(&row);
  if (parent->subcommands.size() == 1) {
    const std::string& name = made_texts_.emplace_back(fmt::format("{}|help", parent->name));
    add({name, 2, 0, kNoKeys, list_subcommands, "", "Lists the subcommands."}, family);
  }
  return row;
}

Row& Table::parent_named(std::string_view name, const Family& family) {
  Row* const parent = find_name(name);
  return parent != nullptr ? *parent : add({name, -2, 0, kNoKeys, nullptr, "", "Has subcommands."}, family);
}

size_t Table::slot_of(std::string_view name) const {
  size_t hash = 0;
  for (const char letter : name) hash = hash * 31 + (letter | 0x20);
  size_t slot = hash % kSlots;
  while (slots_[slot] != nullptr && !equals_ignoring_case(slots_[slot]->name, name))
    slot = (slot + 1) % kSlots;
  return slot;
}

Row* Table::find_name(std::string_view name) const { return slots_[slot_of(name)]; }

Row* Table::find(Request request) const {
  Row* const row = find_name(request[0]);
  if (row == nullptr || row->is_subcommand()) return nullptr;
  if (request.size() == 1) return row;
  for (Row* const subcommand : row->subcommands) {
    if (equals_ignoring_case(subcommand->name.substr(row->name.size() + 1), request[1])) return subcommand;
  }
  return row;
}

}  // namespace rankd::commands
