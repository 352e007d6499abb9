#include "http.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <list>

#include "server/acceptor.h"

namespace rankd::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;
using HttpRequest = http::request<http::string_body>;
using HttpResponse = http::response<http::string_body>;

constexpr uint32_t kMaxHeaderBytes = 8 * 1024;
constexpr size_t kMaxExchanges = 8;
constexpr std::chrono::seconds kExchangeTime(10);
constexpr std::chrono::milliseconds kAcceptPause(100);

HttpResponse respond(http::status status, const std::string& content_type, std::string body) {
  HttpResponse response(status, 11, std::move(body));
  response.set(http::field::content_type, content_type);
  response.keep_alive(false);
  response.prepare_payload();
  return response;
}

HttpResponse refuse(http::status status) {
  HttpResponse response = respond(status, "text/plain", std::string(http::obsolete_reason(status)) + "\n");
  if (status == http::status::method_not_allowed) response.set(http::field::allow, "GET, HEAD");
  return response;
}

HttpResponse answer(const HttpServer::Pages& pages, const HttpRequest& request) {
  const std::string_view target(request.target().data(), request.target().size());
  const auto page = pages.find(target.substr(0, target.find('?')));
  if (page == pages.end()) return refuse(http::status::not_found);
  if (request.method() != http::verb::get && request.method() != http::verb::head) {
    return refuse(http::status::method_not_allowed);
  }
  Result<std::string> body = page->second.render();
  if (!body.ok())
    return respond(http::status::service_unavailable, "text/plain", body.error().message + "\n");
  return respond(http::status::ok, page->second.content_type, std::move(*body));
}

// One request and its response. It lives for as long as a read or write holds it.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, const HttpServer::Pages& pages) : socket_(std::move(socket)), pages_(pages) {
    parser_.header_limit(kMaxHeaderBytes);
  }

  void start() {
    deadline_.async_wait([weak = weak_from_this()](const ErrorCode&) {
      if (const auto self = weak.lock()) self->abandon();
    });
    // No page takes a body, so none is read.
    http::async_read_header(
        socket_, input_, parser_,
        [self = shared_from_this()](const ErrorCode& error, size_t) { self->reply(error); });
  }

  void abandon() {
    ErrorCode ignored;
    socket_.close(ignored);
  }

 private:
  void reply(const ErrorCode& error) {
    if (error == http::error::end_of_stream || !socket_.is_open()) return;
    if (error == http::error::header_limit) {
      response_ = refuse(http::status::request_header_fields_too_large);
    } else {
      response_ = error ? refuse(http::status::bad_request) : answer(pages_, parser_.get());
    }
    if (parser_.get().method() == http::verb::head) response_.body().clear();
    http::async_write(socket_, response_, [self = shared_from_this()](const ErrorCode&, size_t) {});
  }

  tcp::socket socket_;
  const HttpServer::Pages& pages_;
  asio::steady_timer deadline_{socket_.get_executor(), kExchangeTime};
  boost::beast::flat_buffer input_{2 * kMaxHeaderBytes};
  http::request_parser<http::string_body> parser_;
  HttpResponse response_;
};

}  // namespace

class HttpServer::Site {
 public:
  Site(asio::io_context& io, Pages pages) : io_(io), pages_(std::move(pages)) {}

  ErrorCode listen(const std::string& ip, uint16_t port) {
    ErrorCode error;
    const tcp::endpoint endpoint(asio::ip::make_address(ip, error), port);
    tcp::acceptor acceptor(io_);
    if (!error) error = start_listening(acceptor, endpoint);
    if (error) return error;
    doors_.push_back({std::move(acceptor), asio::steady_timer(io_)});
    accept(doors_.back());
    return {};
  }

 private:
  struct Door {
    tcp::acceptor acceptor;
    asio::steady_timer pause;
  };

  void accept(Door& door) {
    door.acceptor.async_accept([this, &door](const ErrorCode& error, tcp::socket socket) {
      if (!error) admit(std::move(socket));
      // A failure is for want of descriptors or memory, and would come again at once.
      door.pause.expires_after(error ? kAcceptPause : std::chrono::milliseconds(0));
      door.pause.async_wait([this, &door](const ErrorCode&) { accept(door); });
    });
  }

  // The oldest connection makes way, so that idle ones cannot shut out a health check.
  void admit(tcp::socket socket) {
    exchanges_.remove_if([](const std::weak_ptr<Exchange>& each) { return each.expired(); });
    if (exchanges_.size() == kMaxExchanges) {
      exchanges_.front().lock()->abandon();
      exchanges_.pop_front();
    }
    const auto exchange = std::make_shared<Exchange>(std::move(socket), pages_);
    exchanges_.push_back(exchange);
    exchange->start();
  }

  asio::io_context& io_;
  Pages pages_;
  std::list<Door> doors_;
  std::list<std::weak_ptr<Exchange>> exchanges_;  // The oldest comes first.
};

HttpServer::HttpServer(asio::io_context& io, Pages pages)
    : site_(std::make_unique<Site>(io, std::move(pages))) {}

HttpServer::~HttpServer() = default;

Status HttpServer::listen(const config::BindAddress& address, uint16_t port) {
  const ErrorCode error = site_->listen(address.ip, port);
  if (!error || may_go_without(address, error)) return {};
  return fail("cannot serve HTTP on port {} of {}: {}", port, address.ip, error.message());
}

}  // namespace rankd::server
