// LB.SUBMITALL, which plans all its writes, each as if the earlier ones had been made, and only then commits
// them.

#include <deque>
#include <map>
#include <set>

#include "submit.h"
#include "tokens.h"

namespace rankd::commands {
namespace {

struct WriteWords {
  std::string_view key;
  Request words;  // from the member on
};

Result<std::vector<WriteWords>> read_writes(Arguments& args) {
  constexpr uint64_t kMostWrites = 1000;
  const uint64_t count = read_count(args, "numkeys");
  RANKD_TRY(args.status());
  if (count > kMostWrites)
    return fail(Code::kLimit, "too many writes: got {}, expected at most {}", count, kMostWrites);
  if (count == 0 || count > args.remaining())
    return fail("numkeys is {}, but {} arguments follow", count, args.remaining());
  std::vector<WriteWords> writes;
  for (const std::string_view key : args.keys(count)) writes.push_back({key, {}});
  for (WriteWords& write : writes) {
    const uint64_t size = read_count(args, "numargs");
    RANKD_TRY(args.status());
    if (size < 2 || size > args.remaining())
      return fail(
          "syntax error: each key needs a count, and then so many arguments, from its member and score on");
    write.words = args.texts(size);
  }
  expect_end(args, "nothing after the last write");
  RANKD_TRY(args.status());
  return writes;
}

class ManySubmits {
 public:
  explicit ManySubmits(Call& call) : call_(call), stamp_(call.keyspace.time()) {}

  Status plan(const WriteWords& sent) {
    Arguments args(sent.words, 0, call_.settings.max_key_size, call_.settings.max_member_size);
    Write& write = writes_.emplace_back(args);
    RANKD_TRY(args.status());
    auto known = boards_.find(sent.key);
    if (known == boards_.end()) {
      auto edit = keyspace::Edit::open(database_of(call_), sent.key);
      RANKD_TRY(edit);
      known = boards_.try_emplace(sent.key, std::move(*edit), stamp_).first;
    }
    BoardPlan& board = *(write.board = &known->second);
    board.last = &write;
    RANKD_TRY(write.submit.resolve(call_, board.edit));
    bytes_ += sent.key.size() + write.submit.bytes();

    const keyspace::Submission submission = write.submit.submission();
    if (const auto token = write.submit.token()) {
      if (token_spent_at(board.edit, submission.member, *token) ||
          !board.tokens.emplace(submission.member, *token).second)
        return {};
    }
    RANKD_TRY(board.batch.add(submission));
    write.plan = &board.batch.writes().back();
    return {};
  }

  // The board whose writes take the most room stands for them all.
  Status reserve() const {
    for (const auto& [key, board] : boards_) RANKD_TRY(board.edit.reserve(writes_.size(), bytes_));
    return {};
  }

  void commit_and_reply() {
    call_.reply.array(writes_.size());
    for (Write& write : writes_) {
      Submit& submit = write.submit;
      keyspace::Edit& edit = write.board->edit;
      if (write.plan != nullptr) {
        submit.review_groups(edit);
        submit.begin(edit, write.plan->outcome.kind);
        commit_write(edit, submit.submission(), *write.plan);
        submit.end(edit);
      }
      if (&write == write.board->last) edit.finish();
      if (write.plan != nullptr) {
        RANKD_CHECK_OK(submit.reply(call_, edit, write.plan->outcome));
      } else {
        const auto first_try = token_spent_at(edit, submit.submission().member, *submit.token());
        RANKD_CHECK_OK(submit.reply_to_retry(call_, edit, first_try.value_or(edit.now())));
      }
    }
  }

 private:
  struct Write;
  struct BoardPlan {
    BoardPlan(keyspace::Edit opened, Nanos& stamp)
        : edit(std::move(opened)), batch(begin_batch(edit, stamp)) {}

    keyspace::Edit edit;
    leaderboard::Batch batch;
    std::set<std::pair<std::string_view, std::string_view>> tokens;  // each with its member
    const Write* last = nullptr;
  };
  struct Write {
    explicit Write(Arguments& args) : submit(args) {}

    Submit submit;
    BoardPlan* board = nullptr;
    const keyspace::ScoreWrite* plan = nullptr;  // null for a retry
  };

  Call& call_;
  Nanos stamp_;
  size_t bytes_ = 0;
  std::map<std::string_view, BoardPlan> boards_;
  std::deque<Write> writes_;
};

}  // namespace

Status lb_submitall(Call& call) {
  const auto writes = read_writes(call.args);
  RANKD_TRY(writes);
  ManySubmits submits(call);
  for (size_t i = 0; i < writes->size(); ++i) {
    const Status planned = submits.plan((*writes)[i]);
    if (planned.ok()) continue;
    Error error = planned.error();
    if (error.code != Code::kNone)
      error.message = fmt::format("write {} of {}: {}", i + 1, writes->size(), error.message);
    return error;
  }
  RANKD_TRY(submits.reserve());
  submits.commit_and_reply();
  return {};
}

}  // namespace rankd::commands
