#pragma once

#include <memory>
#include <thread>
#include <unordered_map>

#include "mailbox.h"
#include "server/poller.h"

namespace rankd::server {

// A thread that reads, decrypts, encrypts and sends for the sockets that it is given. It knows nothing of
// sessions or data, and hears from the owning thread only by mail.
class IoThread {
 public:
  // What it reads is posted to `owner`.
  explicit IoThread(Mailbox& owner) : owner_(owner) {}
  IoThread(const IoThread&) = delete;
  // Waits for the thread to deal with its mail, and closes its sockets.
  ~IoThread();

  Status start();
  Mailbox& mailbox() { return mailbox_; }

 private:
  struct Connection {
    int64_t session = 0;
    std::unique_ptr<Socket> socket;
    uint32_t events = 0;  // What the poller watches it for.
    bool broken = false;  // If so, it has left the poller, and only waits to be closed.

    size_t read_since_receipt = 0;
    bool awaits_receipt = false;
    bool ended = false;

    resp::Buffer unsent;
    bool owes_receipt = false;

    bool has_unsent() const { return !unsent.empty() || socket->has_unsent(); }
    Note note(Note::Kind kind) const { return {kind, false, socket->descriptor(), session}; }
  };

  void run();
  void follow(Note& note, std::string_view text);
  void open(Note& note);
  void serve(Connection& connection, uint32_t events);
  void read(Connection& connection);
  void send(Connection& connection, std::string_view more);
  void watch(Connection& connection);
  void give_up(Connection& connection);

  Mailbox& owner_;
  Mailbox mailbox_;
  std::thread thread_;

  // Once the thread has started, only it uses these.
  Poller poller_;
  std::unordered_map<int, Connection> connections_;  // The key is the descriptor.
  Socket::Inbox inbox_;
  Mail for_owner_;
};

}  // namespace rankd::server
