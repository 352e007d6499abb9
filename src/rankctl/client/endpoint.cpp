#include "rankd/rankctl/client/endpoint.h"

#include <boost/url/decode_view.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/pct_string_view.hpp>
#include <limits>

#include "rankd/base/number.h"
#include "rankd/base/text.h"

namespace rankd::rankctl {
namespace {

// People paste passwords as they are, so a percent sign that begins no escape stands for itself.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const auto escape = boost::urls::make_pct_string_view(text.substr(0, 3));
    const bool escaped = text[0] == '%' && escape.has_value();
    decoded += escaped ? (**escape).front() : text[0];
    text.remove_prefix(escaped ? 3 : 1);
  }
  return decoded;
}

// Removes the login from what follows the scheme. It ends at the last @, whatever it holds.
void take_login(std::string& rest, Endpoint& endpoint) {
  const size_t at = rest.rfind('@');
  if (at == std::string::npos) return;
  const std::string_view login(rest.data(), at);
  const size_t colon = login.find(':');
  if (colon != std::string_view::npos) endpoint.user = percent_decoded(login.substr(0, colon));
  endpoint.password = percent_decoded(colon == std::string_view::npos ? login : login.substr(colon + 1));
  rest.erase(0, at + 1);
}

// Removes and returns the `%eth0` of `[fe80::1%eth0]`, which Boost 1.81 does not read.
std::string take_ipv6_zone(std::string& rest) {
  const size_t start = rest.find('%');
  const size_t end = rest.find(']');
  if (end == std::string::npos || start > end) return "";
  std::string zone = rest.substr(start, end - start);
  rest.erase(start, zone.size());
  return zone;
}

}  // namespace

std::string Endpoint::address() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

Result<Endpoint> parse_url(std::string_view url, std::string_view option) {
  const auto bad_url = [option](std::string_view cause) {
    return fail("{} {}; its form is redis[s]://[user:password@]host:port[/db]", option, cause);
  };
  const size_t scheme_end = url.find("://");
  const std::string scheme = scheme_end == std::string_view::npos ? "" : to_lower(url.substr(0, scheme_end));
  Endpoint endpoint{.tls = scheme == "rediss" || scheme == "valkeys"};
  if (!endpoint.tls && scheme != "redis" && scheme != "valkey")
    return bad_url("does not begin with redis://");

  std::string rest(url.substr(scheme_end + 3));
  take_login(rest, endpoint);
  const std::string zone = take_ipv6_zone(rest);
  rest.insert(0, "//");
  const auto parts = boost::urls::parse_relative_ref(rest);
  if (!parts || parts->host_address().empty()) return bad_url("has no valid host and port");
  if (parts->has_query() || parts->has_fragment()) return bad_url("has something after the database");
  endpoint.host = parts->host_address() + zone;
  if (parts->has_port()) endpoint.port = parts->port_number();
  if (endpoint.port == 0) return bad_url("has a port that is not from 1 to 65535");
  const std::string path = parts->path();
  if (path.size() > 1) endpoint.db = parse_integer(path.substr(1)).value_or(-1);
  if (endpoint.db < 0 || endpoint.db > std::numeric_limits<int>::max()) {
    return bad_url("has a database that is not a number");
  }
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
