#pragma once

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/socket_base.hpp>

#include "rankd/config/settings.h"

namespace rankd::server {

// Opens `acceptor` and has it listen on `endpoint`. An IPv6 one leaves IPv4 to another.
template <typename Acceptor>
boost::system::error_code start_listening(Acceptor& acceptor,
                                          const typename Acceptor::endpoint_type& endpoint) {
  boost::system::error_code error;
  acceptor.open(endpoint.protocol(), error);
  if (!error) acceptor.set_option(boost::asio::socket_base::reuse_address(true), error);
  if (!error && endpoint.protocol().family() == AF_INET6) {
    acceptor.set_option(boost::asio::ip::v6_only(true), error);
  }
  if (!error) acceptor.bind(endpoint, error);
  if (!error) acceptor.listen(boost::asio::socket_base::max_listen_connections, error);
  return error;
}

// Whether `error` says only that this machine lacks an address which is optional.
inline bool may_go_without(const config::BindAddress& address, const boost::system::error_code& error) {
  return address.optional && (error.value() == EADDRNOTAVAIL || error.value() == EAFNOSUPPORT);
}

}  // namespace rankd::server
