#include "rankd/rankctl/import/layout.h"

#include <algorithm>

#include "rankd/base/text.h"
#include "rankd/rankctl/import/numbers.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

constexpr size_t kMaxRecordsAboveHeader = 100;
constexpr size_t kMaxTitlesShown = 20;
constexpr std::string_view kDelimiters = ",;\t|";

// Tries one record as the header. `sample` is the record after it, from which columns that nobody has
// named are guessed.
class HeaderMatcher {
 public:
  HeaderMatcher(const Record& header, const Record& sample, const SheetOptions& options)
      : layout_{.header = header}, sample_(sample), options_(options) {
    for (const std::string& title : header.cells) {
      keys_.push_back(title_key(title));
      typed_.push_back(parse_field(unguard(title)));
    }
  }

  Result<Layout> match(const Fields& board_fields) {
    recognise_export();
    RANKD_TRY(choose_optional(options_.time, layout_.time));
    RANKD_TRY(choose_optional(options_.meta, layout_.meta));
    RANKD_TRY(choose_member());
    if (options_.score.empty()) {
      RANKD_TRY(choose_scores(board_fields));
    } else {
      RANKD_TRY(add_named_scores(options_.score));
    }
    return layout_;
  }

 private:
  template <typename Predicate>
  std::vector<size_t> columns_where(Predicate predicate) const {
    std::vector<size_t> columns;
    for (size_t column = 0; column < keys_.size(); ++column) {
      if (!keys_[column].empty() && predicate(column)) columns.push_back(column);
    }
    return columns;
  }

  std::vector<size_t> titled(std::string_view title) const {
    const std::string key = title_key(title);
    auto columns = columns_where([&](size_t column) { return keys_[column] == key; });
    if (!columns.empty()) return columns;
    return columns_where(
        [&](size_t column) { return typed_[column] && title_key(typed_[column]->name) == key; });
  }

  // The columns not yet chosen that hold numbers, or that do not. A rank is never a score.
  std::vector<size_t> unused(bool numeric) const {
    return columns_where([&](size_t column) {
      const std::string& key = keys_[column];
      const bool rank = key == "rank" || key == "position" || key == "pos" || key == "place" || key == "#";
      const bool chosen = column == layout_.time || column == layout_.meta || column == member_;
      return !rank && !chosen && is_number(sample_.cell(column)) == numeric;
    });
  }

  Error lacking(std::string_view what) const {
    std::string titles;
    const size_t width = layout_.header.width();
    for (size_t column = 0; column < std::min(width, kMaxTitlesShown); ++column) {
      titles += (column == 0 ? "" : ", ") + quote(layout_.header.cells[column]);
    }
    return fail("{}; the header seems to be line {}, with {}{}", what, layout_.header.line, titles,
                width > kMaxTitlesShown ? " and more" : "");
  }

  Result<size_t> find(std::string_view title) const {
    const auto columns = titled(title);
    if (columns.empty()) return lacking("no column is named " + quote(title));
    if (columns.size() > 1) return lacking("several columns are named " + quote(title) + ", so rename one");
    return columns[0];
  }

  void recognise_export() {
    const auto first_with_key = [&](std::string_view key) {
      const auto columns = columns_where([&](size_t column) { return keys_[column] == key; });
      return columns.empty() ? std::nullopt : std::optional(columns[0]);
    };
    if (!first_with_key("member") || typed_columns().empty()) return;
    layout_.ties = "first";
    layout_.meta = first_with_key("meta");
    layout_.time = first_with_key("time");
    for (const std::string ties : {"first", "last", "member"}) {
      if (const auto column = first_with_key("time:" + ties)) {
        layout_.time = column;
        layout_.ties = ties;
      }
    }
  }

  std::vector<size_t> typed_columns() const {
    return columns_where([&](size_t column) { return typed_[column].has_value(); });
  }

  Status choose_optional(std::string_view title, std::optional<size_t>& chosen) const {
    if (title.empty()) return {};
    const auto column = find(title);
    RANKD_TRY(column);
    chosen = *column;
    return {};
  }

  // Split at the comma, `Driver;Time, s` over `Ann;61,5` would give the member `Ann;61`.
  bool hides_columns(size_t column) const {
    if (options_.delimiter) return false;
    return std::any_of(kDelimiters.begin() + 1, kDelimiters.end(), [&](char delimiter) {
      return layout_.header.cell(column).find(delimiter) != std::string_view::npos &&
             sample_.cell(column).find(delimiter) != std::string_view::npos;
    });
  }

  Status choose_member() {
    RANKD_TRY(choose_optional(options_.member, member_));
    for (const std::string_view title : {"member", "player", "name", "username", "user", "team"}) {
      if (!member_ && !titled(title).empty()) RANKD_TRY(choose_optional(title, member_));
    }
    if (const auto texts = unused(false); !member_ && texts.size() == 1 && layout_.header.width() > 1) {
      if (!hides_columns(texts[0])) member_ = texts[0];
      ++layout_.guesses;
    }
    if (!member_) return lacking("say which column holds the members with --member");
    layout_.member = *member_;
    return {};
  }

  Status choose_scores(const Fields& board_fields) {
    std::vector<size_t> columns = typed_columns();
    const auto has_column = [&](const Field& field) { return titled(field.name).size() == 1; };
    if (columns.empty() && std::all_of(board_fields.begin(), board_fields.end(), has_column)) {
      for (const Field& field : board_fields) columns.push_back(titled(field.name)[0]);
    }
    if (columns.empty() && titled("score").size() == 1) columns = titled("score");
    if (columns.empty() && unused(true).size() == 1) {
      columns = unused(true);
      ++layout_.guesses;
    }
    if (columns.empty()) return lacking("say which columns hold the score with --score");
    for (const size_t column : columns) add_score(column, fold_case(trim(layout_.header.cells[column])));
    return {};
  }

  // A title may have commas of its own, so what names no column is tried again with the next part.
  Status add_named_scores(std::string_view list) {
    std::string wanted;
    Status status;
    for (const std::string_view part : split(list, ',')) {
      wanted += part;
      Status added = add_named_score(wanted);
      wanted += ',';
      if (added.ok()) wanted.clear();
      if (added.ok() || status.ok()) status = std::move(added);
    }
    return status;
  }

  // From `column[:type][:asc|desc]`. A title may have colons of its own.
  Status add_named_score(std::string_view wanted) {
    std::optional<int> places;
    std::optional<bool> ascending;
    for (size_t colon = wanted.rfind(':'); colon != std::string_view::npos; colon = wanted.rfind(':')) {
      const std::string_view word = trim(wanted.substr(colon + 1));
      if (!ascending && parse_direction(word)) {
        ascending = parse_direction(word);
      } else if (!places && parse_type(word)) {
        places = parse_type(word);
      } else {
        break;
      }
      wanted = wanted.substr(0, colon);
    }
    const auto column = find(wanted);
    RANKD_TRY(column);
    ScoreColumn& score = add_score(*column, trim(wanted));
    if (places) score.places = places;
    if (ascending) score.ascending = ascending;
    return {};
  }

  ScoreColumn& add_score(size_t column, std::string_view name) {
    layout_.scores.push_back(column);
    const std::optional<Field>& field = typed_[column];
    return layout_.columns.emplace_back(
        field ? ScoreColumn{layout_.label(column), field->name, field->places, field->ascending}
              : ScoreColumn{layout_.label(column), field_name(name)});
  }

  Layout layout_;
  const Record& sample_;
  const SheetOptions& options_;
  std::vector<std::string> keys_;
  std::vector<std::optional<Field>> typed_;  // for titles such as `points:int:desc`
  std::optional<size_t> member_;
};

bool has_number(const Record& record) {
  return std::any_of(record.cells.begin(), record.cells.end(), is_number);
}

struct Opening {
  std::vector<Record> records;
  std::optional<Error> error;  // what cut it short
};

Opening read_opening(std::string_view text, char delimiter) {
  Opening opening;
  CsvReader reader(text, delimiter);
  for (Record record; opening.records.size() <= kMaxRecordsAboveHeader + 1;) {
    const auto more = reader.next(record);
    if (!more.ok()) opening.error = more.error();
    if (!more.ok() || !*more) break;
    opening.records.push_back(record);
  }
  return opening;
}

// Title rows such as `Event,Cup` over `Round,3` look like a table. A row below them that makes a better
// header gives them away, but it may as well begin a second table.
Status refuse_rival(std::string_view text, const Layout& found, const SheetOptions& options,
                    const Fields& board_fields) {
  const std::vector<Record> records = read_opening(text, found.delimiter).records;
  for (size_t i = 0; i + 1 < records.size(); ++i) {
    const Record& record = records[i];
    if (record.line <= found.header.line || has_number(record)) continue;
    const auto rival = HeaderMatcher(record, records[i + 1], options).match(board_fields);
    if (rival.ok() && (rival->guesses < found.guesses || record.width() > found.header.width())) {
      return fail("the header may be line {} or line {}; name its columns with --member and --score",
                  found.header.line, record.line);
    }
  }
  return {};
}

}  // namespace

std::string Layout::label(size_t column) const {
  return fmt::format("column {} ({})", column + 1, quote(header.cell(column)));
}

Result<Layout> find_layout(std::string_view text, const SheetOptions& options, const Fields& board_fields) {
  std::optional<Layout> found;
  // If no record will do, the complaint is about the first of those with the most cells filled in.
  Error complaint = fail("the file is empty");
  ptrdiff_t most_filled = 0;
  for (const char delimiter : options.delimiter ? std::string_view(&*options.delimiter, 1) : kDelimiters) {
    const auto [records, error] = read_opening(text, delimiter);
    if (error && records.empty() && most_filled == 0) complaint = *error;
    ptrdiff_t most_above = 0;
    for (size_t i = 0; i < records.size() && (!found || records[i].line < found->header.line); ++i) {
      const auto& cells = records[i].cells;
      const ptrdiff_t filled = std::ssize(cells) - std::count(cells.begin(), cells.end(), "");
      // A guess could take a row of data for the header, and lose the rows above it.
      const bool like_data = filled < most_above || has_number(records[i]);
      const bool widest = filled > most_above;
      most_above = std::max(most_above, filled);
      const Record sample = i + 1 < records.size() && !like_data ? records[i + 1] : Record{};
      auto layout = HeaderMatcher(records[i], sample, options).match(board_fields);
      if (layout.ok()) {
        // With no title to vouch for it, `Ann,DNF` is as good a header as the row above it.
        if (layout->guesses == 2 && !widest) continue;
        layout->delimiter = delimiter;
        found = std::move(*layout);
      } else if (filled > most_filled) {
        most_filled = filled;
        complaint = layout.error();
      }
    }
  }
  if (found && found->guesses > 0) RANKD_TRY(refuse_rival(text, *found, options, board_fields));
  if (found) return std::move(*found);
  if (most_filled == 1) complaint.message += "; if that is several columns, give --delimiter";
  return complaint;
}

}  // namespace rankd::rankctl
