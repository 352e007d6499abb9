#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "rankd/base/result.h"
#include "rankd/config/settings.h"

namespace boost::asio {
class io_context;
}

namespace rankd::server {

// Answers GET and HEAD for a few fixed paths, one request per connection. A request's size, the time
// that a connection may take and the number of connections are all bounded.
class HttpServer {
 public:
  struct Page {
    std::string content_type;
    std::function<Result<std::string>()> render;  // An error is answered with 503.
  };
  using Pages = std::map<std::string, Page, std::less<>>;  // The key is the path.

  HttpServer(boost::asio::io_context& io, Pages pages);
  ~HttpServer();

  Status listen(const config::BindAddress& address, uint16_t port);

 private:
  class Site;  // It keeps Beast, which is slow to compile, in one file.
  std::unique_ptr<Site> site_;
};

}  // namespace rankd::server
