#include "rankd/rankctl/import/sheet.h"

#include <algorithm>

#include "rankd/base/text.h"
#include "rankd/rankctl/import/formats.h"
#include "rankd/rankctl/import/numbers.h"
#include "rankd/rankctl/terminal/console.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

// For each of a board's fields, the column that feeds it: the one of that name, or else the first
// that is left over.
Result<std::vector<size_t>> assign_columns(const std::vector<ScoreColumn>& columns, const Fields& fields) {
  if (columns.size() != fields.size()) {
    return fail("the file gives {}, but the board's fields are {}; name a column for each with --score",
                counted(columns.size(), "score column"), fields_text(fields));
  }
  const size_t none = columns.size();
  std::vector<size_t> sources(fields.size(), none);
  std::vector<bool> taken(columns.size());
  const auto pair_up = [&](const auto& belong) {
    for (size_t i = 0; i < fields.size(); ++i) {
      for (size_t column = 0; column < columns.size() && sources[i] == none; ++column) {
        if (taken[column] || !belong(columns[column].name, fields[i].name)) continue;
        sources[i] = column;
        taken[column] = true;
      }
    }
  };
  pair_up(equals_ignoring_case);  // first, since a board may have both `a b` and `a_b`
  pair_up([](std::string_view title, std::string_view name) { return title_key(title) == title_key(name); });
  pair_up([](std::string_view, std::string_view) { return true; });
  for (size_t i = 0; i < fields.size(); ++i) {
    const ScoreColumn& column = columns[sources[i]];
    if (column.ascending && *column.ascending != fields[i].ascending) {
      return fail("{} is to be {}, but the board's field is {}", column.label,
                  *column.ascending ? "asc" : "desc", fields[i].text());
    }
  }
  return sources;
}

// Rewrites the score cells as the server spells numbers.
Status respell_scores(Sheet& sheet, std::optional<char> decimal_mark) {
  NumberReader reader(decimal_mark, sheet.usual_mark);
  for (size_t cell = 0; cell < sheet.scores.size(); ++cell) reader.observe(sheet.scores[cell]);
  const size_t width = sheet.columns.size();
  Strings numbers;
  for (size_t cell = 0; cell < sheet.scores.size(); ++cell) {
    const auto number = reader.read(sheet.scores[cell]);
    if (!number.ok()) return sheet.problem(cell / width, sheet.columns[cell % width].label, number.error());
    numbers.push_back(*number);
  }
  sheet.scores = std::move(numbers);
  return {};
}

Result<Fields> narrowest_fields(const Sheet& sheet) {
  Fields fields;
  for (const ScoreColumn& column : sheet.columns) {
    if (!column.places && sheet.lines.empty()) return fail("the file has no rows below its header");
    TypeFinder type;
    for (size_t row = 0; !column.places && row < sheet.lines.size(); ++row) {
      const std::string_view number = sheet.scores[row * sheet.columns.size() + fields.size()];
      if (type.admit(number)) continue;
      return sheet.problem(
          row, column.label,
          fail("no type holds {} and the numbers above it exactly; --score {}:float rounds them",
               quote(number), column.name));
    }
    fields.push_back({column.name, column.places.value_or(type.places()), column.ascending.value_or(false)});
  }
  RANKD_TRY(check_fields(fields));
  return fields;
}

Status read_times(const Sheet& sheet, const SheetOptions& options, std::vector<Nanos>& times) {
  TimeReader reader(options.time_unit, options.date_order);
  for (size_t row = 0; row < sheet.times.size(); ++row) reader.observe(sheet.times[row]);
  times.reserve(sheet.times.size());
  for (size_t row = 0; row < sheet.times.size(); ++row) {
    const auto time = reader.read(sheet.times[row]);
    if (!time.ok()) return sheet.problem(row, sheet.time_label, time.error());
    times.push_back(*time);
  }
  return {};
}

}  // namespace

Result<Sheet> read_sheet(std::string_view text, const SheetOptions& options, const Fields& board_fields) {
  const std::string_view content = trim(without_byte_order_mark(text));
  if (content.starts_with('[') && trim(content.substr(1)).starts_with('{')) {
    return fail("this is a JSON array; `jq -c '.[]'` turns it into JSON Lines");
  }
  const bool is_json = content.starts_with('{') && trim(content.substr(1)).starts_with('"');
  if (!is_json) return read_csv(text, options, board_fields);
  if (!(options.member + options.score + options.time + options.meta).empty() || options.delimiter) {
    return fail("--member, --score, --time, --meta and --delimiter are for CSV, and this is JSON Lines");
  }
  return read_json_lines(text);
}

Result<Entries> take_entries(Sheet& sheet, const SheetOptions& options, const Fields& board_fields) {
  RANKD_TRY(respell_scores(sheet, options.decimal_mark));
  const auto fields = board_fields.empty() ? narrowest_fields(sheet) : Result<Fields>(board_fields);
  RANKD_TRY(fields);
  const auto sources = assign_columns(sheet.columns, *fields);
  RANKD_TRY(sources);
  std::vector<ScoreColumn> columns;
  for (const size_t source : *sources) columns.push_back(sheet.columns[source]);
  sheet.columns = std::move(columns);

  Entries entries{.fields = *fields, .members = std::move(sheet.members), .metas = std::move(sheet.metas)};
  const size_t width = fields->size();
  entries.values.reserve(sheet.scores.size());
  for (size_t row = 0; row < entries.size(); ++row) {
    for (size_t i = 0; i < width; ++i) {
      const auto value = entries.fields[i].parse(sheet.scores[row * width + (*sources)[i]]);
      if (!value.ok()) return sheet.problem(row, sheet.columns[i].label, value.error());
      entries.values.push_back(*value);
    }
  }
  RANKD_TRY(read_times(sheet, options, entries.times));
  return entries;
}

}  // namespace rankd::rankctl
