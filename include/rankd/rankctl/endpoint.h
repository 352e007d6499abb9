#pragma once

#include <string>
#include <string_view>

#include "rankd/base/result.h"

namespace rankd::rankctl {

// A server, and how to log in to it.
struct Endpoint {
  std::string host = "127.0.0.1";
  int port = 6379;
  int db = 0;
  std::string user;
  std::string password;

  // `host:port`, for messages.
  std::string address() const;
};

// From `redis://[[user]:password@]host[:port][/db]`. Its errors repeat no part of the URL.
Result<Endpoint> parse_url(std::string_view url);

// `text` without the user and password of any URL in it.
std::string hide_credentials(std::string_view text);

}  // namespace rankd::rankctl
