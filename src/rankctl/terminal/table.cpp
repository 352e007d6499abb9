#include "rankd/rankctl/terminal/table.h"

#include <algorithm>
#include <unordered_map>

#include "rankd/base/text.h"
#include "rankd/rankctl/boards/times.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

// One absurd name must not push every row's score off the screen.
constexpr size_t kMaxCellWidth = 64;

struct TableColumn {
  bool flush_right;
  std::vector<std::string> cells;
  size_t width = 0;

  TableColumn(std::string_view heading, bool right) : flush_right(right) { add(heading); }

  void add(std::string_view text) {
    cells.push_back(clip(printable(text), kMaxCellWidth));
    width = std::max(width, display_width(cells.back()));
  }

  std::string padded(size_t line) const {
    const std::string padding(width - display_width(cells[line]), ' ');
    return flush_right ? padding + cells[line] : cells[line] + padding;
  }
};

}  // namespace

std::vector<std::string> movements(const std::vector<TableRow>& before, const std::vector<TableRow>& now) {
  std::unordered_map<std::string_view, const TableRow*> earlier;
  for (const TableRow& row : before) earlier[row.member] = &row;
  std::vector<std::string> marks;
  for (const TableRow& row : now) {
    const TableRow* const was = earlier[row.member];
    if (was == nullptr) {
      marks.emplace_back("new");
    } else if (was->rank == row.rank) {
      marks.emplace_back(was->score == row.score ? "" : "*");
    } else {
      marks.push_back(fmt::format("{}{}", row.rank < was->rank ? "▲" : "▼", std::abs(was->rank - row.rank)));
    }
  }
  return marks;
}

std::vector<std::string> table_lines(const Fields& fields, const std::vector<TableRow>& rows,
                                     const std::vector<std::string>& marks) {
  // The marks come early, where a narrow terminal still shows them, and are wide enough not to jump.
  std::vector<TableColumn> columns{{"rank", true}};
  if (!marks.empty()) columns.emplace_back("   ", false);
  columns.emplace_back("member", false);
  for (const Field& field : fields) columns.emplace_back(field.name, true);
  columns.emplace_back("time (UTC)", false);

  for (size_t i = 0; i < rows.size(); ++i) {
    auto column = columns.begin();
    (column++)->add(std::to_string(rows[i].rank));
    if (!marks.empty()) (column++)->add(marks[i]);
    (column++)->add(rows[i].member);
    auto parts = split(rows[i].score, '#');
    parts.resize(fields.size());
    for (const std::string_view part : parts) (column++)->add(part);
    column->add(readable_time(rows[i].time));
  }

  std::vector<std::string> lines(rows.size() + 1);
  for (size_t line = 0; line < lines.size(); ++line) {
    for (size_t i = 0; i + 1 < columns.size(); ++i) lines[line] += columns[i].padded(line) + "  ";
    lines[line] += columns.back().cells[line];
  }
  return lines;
}

}  // namespace rankd::rankctl
