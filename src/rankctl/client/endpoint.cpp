#include "rankd/rankctl/client/endpoint.h"

#include <charconv>
#include <limits>

#include "rankd/base/number.h"
#include "rankd/base/text.h"

namespace rankd::rankctl {
namespace {

// A percent sign that two hex digits do not follow stands for itself.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const char* const digits = text.data() + i + 1;
    unsigned char byte = 0;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return decoded;
}

std::optional<int> parse_within(std::string_view text, int lowest, int highest) {
  const auto number = parse_integer(text);
  if (!number || *number < lowest || *number > highest) return std::nullopt;
  return static_cast<int>(*number);
}

Error bad_url(std::string_view cause) {
  return fail("--from {}; its form is redis://[user:password@]host:port[/db]", cause);
}

}  // namespace

std::string Endpoint::address() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

Result<Endpoint> parse_url(std::string_view url) {
  constexpr size_t kNone = std::string_view::npos;
  const size_t scheme_end = url.find("://");
  const std::string scheme = scheme_end == kNone ? "" : to_lower(url.substr(0, scheme_end));
  if (scheme == "rediss" || scheme == "valkeys") return fail("--from cannot use TLS; go through a tunnel");
  if (scheme != "redis" && scheme != "valkey") return bad_url("does not begin with redis://");
  url.remove_prefix(scheme_end + 3);

  Endpoint endpoint;
  if (const size_t at = url.rfind('@'); at != kNone) {
    const std::string_view login = url.substr(0, at);
    const size_t colon = login.find(':');
    if (colon != kNone) endpoint.user = percent_decoded(login.substr(0, colon));
    endpoint.password = percent_decoded(colon == kNone ? login : login.substr(colon + 1));
    url.remove_prefix(at + 1);
  }
  if (const size_t slash = url.find('/'); slash != kNone) {
    const std::string_view path = url.substr(slash + 1);
    const auto db = path.empty() ? 0 : parse_within(path, 0, std::numeric_limits<int>::max());
    if (!db) return bad_url("has a database that is not a number");
    endpoint.db = *db;
    url = url.substr(0, slash);
  }
  if (const size_t colon = url.rfind(':'); colon != kNone && !url.ends_with(']')) {
    const auto port = parse_within(url.substr(colon + 1), 1, 65535);
    if (!port) return bad_url("has a port that is not from 1 to 65535");
    endpoint.port = *port;
    url = url.substr(0, colon);
  }
  const bool bracketed = url.starts_with('[') && url.ends_with(']');
  if (bracketed) url = url.substr(1, url.size() - 2);
  if (url.empty() || (!bracketed && url.find(':') != kNone)) return bad_url("has no valid host");
  endpoint.host = url;
  return endpoint;
}

std::string hide_credentials(std::string_view text) {
  const size_t scheme_end = text.find("://");
  const size_t at = text.rfind('@');
  if (scheme_end == std::string_view::npos || at == std::string_view::npos || at < scheme_end) {
    return std::string(text);
  }
  return fmt::format("{}://***{}", text.substr(0, scheme_end), text.substr(at));
}

}  // namespace rankd::rankctl
