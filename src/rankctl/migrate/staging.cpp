#include "rankd/rankctl/migrate/staging.h"

#include <csignal>

#include "rankd/rankctl/boards/times.h"
#include "rankd/rankctl/client/board_info.h"
#include "rankd/rankctl/terminal/console.h"

namespace rankd::rankctl {
namespace {

// A scratch key lives this long after its latest renewal, which is longer than any reply may take.
constexpr std::string_view kScratchSeconds = "120";
constexpr size_t kRowsPerRenewal = 1000;

// Holds back Ctrl-C and SIGTERM while it lives, so that scratch keys can be removed first.
class DeferredStop {
 public:
  DeferredStop() {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, &previous_);
  }
  DeferredStop(const DeferredStop&) = delete;
  DeferredStop& operator=(const DeferredStop&) = delete;
  ~DeferredStop() { sigprocmask(SIG_SETMASK, &previous_, nullptr); }

  bool requested() const {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1;
  }

 private:
  sigset_t previous_{};
};

Connection::Handler note_refusal(StagedBoard& board) {
  return [&board](const Reply& reply) {
    if (reply.is_error() && !board.refusal) board.refusal = Error{std::string(reply.text())};
  };
}

void build_scratch(Connection& server, StagedBoard& board, const DeferredStop& stop, Progress& progress) {
  const Entries& entries = board.entries;
  if (!board.options.empty())
    server.send(create_command(board.scratch_key, board.options), note_refusal(board));
  for (size_t row = 0; row < entries.size() && !board.refusal && !server.failed(); ++row) {
    server.send({"LB.SUBMIT", board.scratch_key, entries.members[row], entries.score_text(row), "AT",
                 exact_time(entries.times[row])},
                note_refusal(board));
    progress.advance();
    if (row % kRowsPerRenewal != 0) continue;
    server.send({"EXPIRE", board.scratch_key, kScratchSeconds}, note_refusal(board));
    if (stop.requested()) board.refusal = fail("interrupted");
  }
  server.send({"ZCARD", board.scratch_key}, [&board](const Reply& reply) {
    const size_t members = reply.integer();
    if (!board.refusal && members != board.expected_members.value_or(members)) {
      board.refusal =
          fail("the copy has {} instead of {}", counted(members, "member"), *board.expected_members);
    }
  });
}

void put_in_place(Connection& server, StagedBoard& board, bool replace) {
  server.send({"MULTI"});
  if (board.deadline) {
    server.send({"PEXPIRE", board.scratch_key, std::to_string(std::max<Millis>(board.deadline->left(), 1))});
  } else {
    server.send({"PERSIST", board.scratch_key});
  }
  server.send({replace ? "RENAME" : "RENAMENX", board.scratch_key, board.key});
  server.send({"EXEC"}, [&board, replace](const Reply& replies) {
    const Reply renamed = replies.is_error() ? replies : replies[1];
    if (renamed.is_error()) {
      board.refusal = Error{std::string(renamed.text())};
    } else if (!replace && renamed.integer() == 0) {
      board.refusal = fail("a board of that name appeared meanwhile; --replace replaces it");
    }
  });
}

}  // namespace

Status install_boards(Connection& server, std::span<StagedBoard> boards, bool replace) {
  const DeferredStop stop;
  size_t rows = 0;
  for (const StagedBoard& board : boards) rows += board.entries.size();
  Progress progress("Writing a large board", rows);
  for (StagedBoard& board : boards) {
    if (!board.refusal) build_scratch(server, board, stop, progress);
  }
  RANKD_TRY(server.drain());
  for (StagedBoard& board : boards) {
    if (!board.refusal) put_in_place(server, board, replace);
  }
  RANKD_TRY(server.drain());
  for (const StagedBoard& board : boards) {
    if (board.refusal) server.send({"UNLINK", board.scratch_key});
  }
  return server.drain();
}

}  // namespace rankd::rankctl
