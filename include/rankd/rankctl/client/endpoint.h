#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rankd/base/result.h"

namespace rankd::rankctl {

// The paths of PEM files. Each may be empty.
struct TlsFiles {
  std::string authorities;  // The system's authorities are trusted if this is empty.
  std::string certificate;
  std::string key;  // The key is in the certificate's file if this is empty.
};

// A server, and how to log in to it.
struct Endpoint {
  std::string host = "127.0.0.1";
  int64_t port = 6379;
  int64_t db = 0;
  std::string user;
  std::string password;
  bool tls = false;
  TlsFiles tls_files;

  // `host:port`, for messages.
  std::string address() const;
};

// Reads `redis://[[user]:password@]host[:port][/db]`, or `rediss://` for TLS. Its errors name `option`,
// and repeat no part of the URL.
Result<Endpoint> parse_url(std::string_view url, std::string_view option = "--from");

// `text` without the user and password of any URL in it.
std::string hide_credentials(std::string_view text);

}  // namespace rankd::rankctl
