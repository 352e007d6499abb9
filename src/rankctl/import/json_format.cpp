#include <boost/algorithm/hex.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "rankd/base/text.h"
#include "rankd/rankctl/import/formats.h"
#include "rankd/rankctl/terminal/console.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

namespace json = boost::json;

// JSON strings are Unicode, so other bytes go in hexadecimal under another key.
void put_bytes(json::object& object, const std::string& key, std::string_view bytes) {
  if (is_utf8(bytes)) {
    object[key] = bytes;
  } else {
    object[key + "_hex"] = boost::algorithm::hex_lower(std::string(bytes));
  }
}

using OptionalText = std::optional<std::string>;

// Reads the keys of one line, and holds the first thing that was wrong with any.
class JsonLine {
 public:
  JsonLine(const json::object& object, size_t line) : object_(object), line_(line) {}

  // Nothing if the key is absent or null. Fractions must be strings, which keep every digit.
  OptionalText text(std::string_view key) {
    const json::value* const value = object_.if_contains(key);
    if (value == nullptr || value->is_null()) return std::nullopt;
    if (value->is_string()) return std::string(value->get_string().subview());
    if (value->is_int64()) return std::to_string(value->get_int64());
    refuse(key, "it must be a string or a whole number");
    return std::nullopt;
  }

  OptionalText bytes(const std::string& key) {
    const OptionalText hex = text(key + "_hex");
    if (!hex) return text(key);
    try {
      return boost::algorithm::unhex(*hex);
    } catch (const boost::algorithm::hex_decode_error&) {
      refuse(key + "_hex", "it is not hexadecimal");
      return std::nullopt;
    }
  }

  void refuse(std::string_view key, std::string_view cause) {
    if (status_.ok()) status_ = fail("line {}, \"{}\": {}", line_, key, cause);
  }
  const Status& status() const { return status_; }
  size_t line() const { return line_; }

 private:
  const json::object& object_;
  size_t line_;
  Status status_;
};

// Gathers lines into a Sheet. The first line describes the board, and no other may contradict it.
class JsonSheet {
 public:
  void add(JsonLine& line) {
    const OptionalText fields = line.bytes("fields");
    const OptionalText ties = line.text("ties");
    const OptionalText member = line.bytes("member");
    const OptionalText score = line.text("score");
    if (sheet_.columns.empty()) describe(line, fields, ties, score.value_or(""));
    if (fields && fields != fields_) line.refuse("fields", "they differ from the first line's");
    if (ties && ties != sheet_.ties) line.refuse("ties", "they differ from the first line's");
    if (fields && !member && !score) return;
    if (!member || !score) return line.refuse(member ? "score" : "member", "it is missing");

    const auto parts = split(*score, '#');
    if (parts.size() != sheet_.columns.size()) {
      return line.refuse("score", quote(*score) + " should have " + counted(sheet_.columns.size(), "part"));
    }
    const OptionalText time = line.text("time");
    if (!sheet_.lines.empty() && time.has_value() == sheet_.times.empty()) {
      return line.refuse("time", "every line must have one, or none");
    }
    sheet_.lines.push_back(line.line());
    sheet_.members.push_back(*member);
    for (const std::string_view part : parts) sheet_.scores.push_back(part);
    if (time) sheet_.times.push_back(*time);
    sheet_.metas.push_back(line.bytes("meta"));
  }

  Sheet take() { return std::move(sheet_); }

 private:
  void describe(JsonLine& line, const OptionalText& fields, const OptionalText& ties,
                std::string_view score) {
    fields_ = fields;
    sheet_.ties = ties;
    if (ties && ties != "first" && ties != "last" && ties != "member") {
      line.refuse("ties", "it must be first, last or member");
    }
    if (!fields) {
      const size_t count = split(score, '#').size();
      for (size_t i = 1; i <= count; ++i) {
        sheet_.columns.push_back({"\"score\"", i == 1 ? "score" : fmt::format("score{}", i)});
      }
      return;
    }
    const auto parsed = parse_fields(*fields);
    if (!parsed.ok()) return line.refuse("fields", parsed.error().message);
    for (const Field& field : *parsed) {
      sheet_.columns.push_back({"\"score\"", field.name, field.places, field.ascending});
    }
  }

  Sheet sheet_{.member_label = "\"member\"", .time_label = "\"time\"", .meta_label = "\"meta\""};
  OptionalText fields_;
};

std::string finish_json_line(json::object& object, const Fields& fields, std::string_view ties) {
  put_bytes(object, "fields", fields_text(fields));
  object["ties"] = ties;
  return json::serialize(object) + '\n';
}

}  // namespace

std::string json_line(const Entries& entries, size_t row, size_t rank, std::string_view ties) {
  json::object object;
  object["rank"] = rank;
  put_bytes(object, "member", entries.members[row]);
  object["score"] = score_text(entries.fields, entries.score(row));
  object["time"] = iso_time(entries.times[row]);
  if (const auto meta = entries.metas[row]) {
    put_bytes(object, "meta", *meta);
  } else {
    object["meta"] = nullptr;
  }
  return finish_json_line(object, entries.fields, ties);
}

std::string json_empty_board(const Fields& fields, std::string_view ties) {
  json::object object;
  return finish_json_line(object, fields, ties);
}

Result<Sheet> read_json_lines(std::string_view text) {
  JsonSheet sheet;
  Progress progress("Reading", text.size());
  unsigned char room[4096];
  for (size_t number = 1; !text.empty(); ++number) {
    text = without_byte_order_mark(text);
    const std::string_view source = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(source.size() + 1, text.size()));
    progress.advance(source.size() + 1);
    if (trim(source).empty()) continue;

    json::monotonic_resource memory(room);
    boost::system::error_code error;
    const json::value value = json::parse(source, error, &memory);
    if (error) return fail("line {} is not JSON: {}", number, error.message());
    if (!value.is_object()) return fail("line {} is not a JSON object", number);
    JsonLine line(value.get_object(), number);
    sheet.add(line);
    RANKD_TRY(line.status());
  }
  return sheet.take();
}

}  // namespace rankd::rankctl
