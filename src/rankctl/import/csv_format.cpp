#include <algorithm>

#include "rankd/base/text.h"
#include "rankd/rankctl/import/formats.h"
#include "rankd/rankctl/import/layout.h"
#include "rankd/rankctl/terminal/console.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

std::optional<size_t> first_line_not_utf8(std::string_view text) {
  const size_t valid = utf8_prefix(text);
  if (valid == text.size()) return std::nullopt;
  size_t line = 1;
  for (size_t i = 0; i < valid; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) ++line;
  }
  return line;
}

// Files that were joined end to end repeat their header.
bool repeats(const Record& record, const Record& header) {
  for (size_t column = 0; column < std::max(record.cells.size(), header.cells.size()); ++column) {
    if (!equals_ignoring_case(record.cell(column), header.cell(column))) return false;
  }
  return true;
}

Status add_record(Sheet& sheet, const Layout& layout, const Record& record) {
  if (record.width() > layout.header.width()) {
    return fail("line {}, column {}: the header has only {}; a cell with the delimiter in it needs quotes",
                record.line, record.width(), counted(layout.header.width(), "column"));
  }
  if (record.cell(layout.member).empty()) {
    return fail("line {}, {}: the member is missing", record.line, sheet.member_label);
  }
  const auto text = [&](size_t column) {
    return layout.is_export() ? unguard(record.cell(column)) : record.cell(column);
  };
  sheet.lines.push_back(record.line);
  sheet.members.push_back(text(layout.member));
  for (const size_t column : layout.scores) sheet.scores.push_back(text(column));
  if (layout.time) sheet.times.push_back(text(*layout.time));
  if (layout.meta) {
    sheet.metas.push_back(record.cell(*layout.meta).empty() ? std::nullopt
                                                            : std::optional(text(*layout.meta)));
  }
  return {};
}

}  // namespace

std::string csv_header(const Fields& fields, std::string_view ties) {
  std::string line = "rank,member,";
  for (const Field& field : fields) {
    append_cell(line, guard(field.text()));
    line += ',';
  }
  return line + (ties == "first" ? "time" : fmt::format("time:{}", ties)) + ",meta\n";
}

std::string csv_line(const Entries& entries, size_t row, size_t rank) {
  std::string line = fmt::format("{},", rank);
  append_cell(line, guard(entries.members[row]));
  for (size_t i = 0; i < entries.fields.size(); ++i) {
    std::string number;
    entries.fields[i].append(number, entries.score(row)[i]);
    // A spreadsheet reads other negative numbers as numbers, and this one as a formula.
    line += ',' + (number == "-inf" ? guard(number) : number);
  }
  line += ',' + iso_time(entries.times[row]) + ',';
  if (const auto meta = entries.metas[row]) append_cell(line, guard(*meta));
  return line + '\n';
}

Result<Sheet> read_csv(std::string_view text, const SheetOptions& options, const Fields& board_fields) {
  const auto layout = find_layout(text, options, board_fields);
  // An export holds a member's bytes as they are, whatever they are.
  const auto raw_line = first_line_not_utf8(text);
  if (raw_line && (!layout.ok() || !layout->is_export())) {
    return fail("line {} is not UTF-8; save the file as CSV UTF-8, or convert it with iconv", *raw_line);
  }
  RANKD_TRY(layout);

  Sheet sheet{.member_label = layout->label(layout->member),
              .time_label = layout->time ? layout->label(*layout->time) : "",
              .meta_label = layout->meta ? layout->label(*layout->meta) : "",
              .columns = layout->columns,
              .ties = layout->ties,
              .raw_line = raw_line,
              // Semicolons come from the countries that have decimal commas.
              .usual_mark = layout->delimiter == ';' && !layout->is_export() ? ',' : '.'};
  Progress progress("Reading", text.size());
  CsvReader reader(text, layout->delimiter);
  for (Record record;;) {
    const size_t left = reader.bytes_left();
    const auto more = reader.next(record);
    RANKD_TRY(more);
    if (!*more) return sheet;
    progress.advance(left - reader.bytes_left());
    if (record.line > layout->header.line && !repeats(record, layout->header)) {
      RANKD_TRY(add_record(sheet, *layout, record));
    }
  }
}

}  // namespace rankd::rankctl
