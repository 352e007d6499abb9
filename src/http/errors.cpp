#include "errors.h"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "rankd/base/text.h"
#include "rankd/push/rows.h"

namespace rankd::http {
namespace {

constexpr std::pair<std::string_view, StatusCode> kStatusOfCode[] = {
    {"NOAUTH", StatusCode::kUnauthorized},     {"WRONGPASS", StatusCode::kUnauthorized},
    {kNoPermission, StatusCode::kForbidden},   {kNotFound, StatusCode::kNotFound},
    {"WRONGTYPE", StatusCode::kNotFound},      {kNotJson, StatusCode::kUnsupportedMediaType},
    {kTooLarge, StatusCode::kContentTooLarge},
};

// The documented words with which a board refuses a request that is well formed.
constexpr std::string_view kConflicts[] = {"closed", "not open", "no attempts", "exists", "already"};

// An error's own words, without the user's text that it quotes.
std::string unquoted_words(std::string_view message) {
  std::string words;
  bool quoted = false;
  for (size_t i = 0; i < message.size(); ++i) {
    const bool opens = !quoted && message[i] == '\'' && (i == 0 || message[i - 1] == ' ');
    if (!quoted && !opens) words += message[i];
    quoted = opens || (quoted && message[i] != '\'');
  }
  return words;
}

StatusCode status_of(const Error& error) {
  for (const auto& [code, status] : kStatusOfCode) {
    if (error.code == code) return status;
  }
  // The remaining codes, such as READONLY, OOM and MISCONF, are all about the state of the server.
  if (error.code != "ERR") return StatusCode::kServiceUnavailable;
  const std::string words = unquoted_words(error.message);
  for (const std::string_view conflict : kConflicts) {
    if (words.find(conflict) != std::string::npos) return StatusCode::kConflict;
  }
  return StatusCode::kBadRequest;
}

}  // namespace

Error no_such_board(std::string_view key) { return {"there is no board " + quote(key), kNotFound}; }

Error no_such_member(std::string_view member) {
  return {"the board has no member " + quote(member), kNotFound};
}

Response failure(StatusCode status, std::string_view cause) {
  std::string text(cause);
  // An error may quote any bytes, and JSON must be UTF-8.
  if (!push::is_utf8(text)) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char byte) { return byte > '~'; }, '?');
  }
  Response response{R"({"error":)" + boost::json::serialize(boost::json::string_view(text)) + "}", status};
  if (status == StatusCode::kUnauthorized) {
    response.headers = "WWW-Authenticate: Basic realm=\"rankd\", charset=\"UTF-8\"\r\n";
  }
  return response;
}

Response failure(const Error& error) { return failure(status_of(error), error.message); }

}  // namespace rankd::http
