#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "server/socket.h"

namespace rankd::server {

// What the owning thread and an I/O thread tell each other about one connection.
//
// Neither side may run far ahead of the other. Every so often, one that passes bytes on asks for a receipt,
// and passes on no more for that connection until the receipt has come.
struct Note {
  enum class Kind : uint8_t {
    kBytes,    // The text is the client's input, or output for it.
    kReceipt,  // The bytes passed on so far have been run, or sent.
    // Only the owning thread sends these.
    kOpen,
    kClose,  // It is the last note about the connection. Output that is still unsent is given up.
    // Only an I/O thread sends these.
    kProgress,  // The client has taken some of the output that waits for it, so it is not idle.
    kEnded,     // The client will send no more.
    kBroken,    // Nothing more can be read or sent.
  };

  Kind kind = Kind::kBytes;
  bool wants_receipt = false;
  int descriptor = -1;
  int64_t session = 0;             // It tells a connection from a later one with the same descriptor.
  std::unique_ptr<Socket> socket;  // It comes with kOpen.
};

// Notes in order, with their texts end to end, so that a note costs no allocation.
class Mail {
 public:
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  Note& note(size_t index) { return entries_[index].note; }
  std::string_view text(size_t index) const {
    return std::string_view(texts_).substr(entries_[index].text_start, entries_[index].text_size);
  }

  void add(Note note, std::string_view text = {});
  // Moves the notes of `other` from index `first` on to the end of these. Its texts stay where they are.
  void add_from(Mail& other, size_t first = 0);
  void clear();

 private:
  struct Entry {
    Note note;
    size_t text_start;
    size_t text_size;
  };

  std::vector<Entry> entries_;
  std::string texts_;
};

// Takes mail from any thread to one. It is all that the threads share. The reader watches bell() with an
// edge-triggered epoll set, and it is rung only if the reader has said that it may sleep, so busy threads
// exchange mail without a system call.
class Mailbox {
 public:
  Mailbox();
  Mailbox(const Mailbox&) = delete;
  ~Mailbox();

  // It is negative if the system had no descriptor to give.
  int bell() const { return bell_; }

  // Leaves `mail` empty.
  void post(Mail& mail);
  // Tells the reader to stop once it has taken what was posted before.
  void seal();

  // --- For the reader.

  // Replaces `mail` with all that has been posted. Returns false if no more will come.
  bool take(Mail& mail);
  // Returns notes to the box, ahead of any that have been posted since they were taken.
  void put_back(Mail mail);
  // Returns false if there is something to take. Otherwise the bell will ring when there is.
  bool may_sleep();

 private:
  void wake_reader(std::unique_lock<std::mutex> lock);

  int bell_;
  std::mutex mutex_;  // It guards all that follows.
  Mail posted_;
  bool reader_may_sleep_ = false;
  bool sealed_ = false;
};

}  // namespace rankd::server
