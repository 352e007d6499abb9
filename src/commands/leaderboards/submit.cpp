#include "submit.h"

#include "rankd/leaderboard/confirmations/confirmations.h"
#include "tokens.h"

namespace rankd::commands {
namespace {

std::string_view status_text(const keyspace::Outcome& outcome) {
  using keyspace::Outcome;
  if (outcome.kind == Outcome::kSkipped) return "skipped";
  if (outcome.kind == Outcome::kLate) return "late";
  if (outcome.limited) return "limited";
  return outcome.kind == Outcome::kAdded          ? "added"
         : outcome.kind == Outcome::kScoreChanged ? "changed"
                                                  : "unchanged";
}

// A command with several writes to a board enforces its cap after the last. Until then, this says who would
// go.
bool is_beyond_cap(const keyspace::Reading& reading, std::string_view member) {
  const auto cap = static_cast<size_t>(reading.options->cap);
  if (cap == 0 || reading.board().ranked().size() <= cap) return false;
  if (reading.leaderboard != nullptr && reading.leaderboard->periods().is_final(reading.part.period))
    return false;
  const ranking::Cursor entry = reading.board().ranked().find(member);
  return entry && ranking::Standings(reading.board()).place(entry) >= cap;
}

}  // namespace

Submit::Submit(Arguments& args) : member_(args.member()), score_text_(args.text()) {
  while (!args.done()) read_option(args);
  if (conditions_.only_new && conditions_.only_existing) args.fail(fail("NX and XX cannot be used together"));
}

void Submit::read_option(Arguments& args) {
  if (args.take("MODE")) {
    mode_text_ = read_operand(args, "MODE");
  } else if (args.take("AT")) {
    at_ = read_time(args, "AT");
  } else if (args.take("META")) {
    meta_ = read_bytes(args, "META", keyspace::Edit::kMaxMeta);
  } else if (args.take("ID")) {
    token_ = read_bytes(args, "the ID token", leaderboard::Tokens::kMaxToken);
  } else if (args.take("GROUP")) {
    if (args.remaining() < 2) args.fail(fail("syntax error: GROUP needs a grouping and a group"));
    groups_.push_back({args.text(), args.text()});
  } else if (args.take("WITHPASSED")) {
    most_passed_ = read_count(args, "WITHPASSED");
  } else if (!within_.read_option(args) && !args.take("WITHSTATUS", with_status_) &&
             !args.take("NX", conditions_.only_new) && !args.take("XX", conditions_.only_existing)) {
    format_.read_option(args, "MODE, AT, META, ID, NX, XX, GROUP, WITHIN, WITHSTATUS, WITHPASSED");
  }
}

Status Submit::resolve(const Call& call, const keyspace::Edit& edit) {
  auto score = leaderboard::parse_given_score(edit.options(), score_text_);
  RANKD_TRY(score);
  score_ = std::move(*score);
  if (mode_text_) {
    auto mode = leaderboard::parse_given_mode(edit.options(), *mode_text_);
    RANKD_TRY(mode);
    mode_ = std::move(*mode);
  } else {
    mode_ = edit.options().mode;
  }
  if (format_.since) RANKD_TRY(format_.check(edit.reading()));
  if (format_.join) RANKD_TRY(format_.join->check(call, member_));
  if (!groups_.empty()) {
    auto regroup = leaderboard::Regroup::plan(edit.options(), edit.leaderboard(), member_, groups_);
    RANKD_TRY(regroup);
    regroup_ = std::move(*regroup);
  }
  if (within_.grouping) RANKD_TRY(within_.find(edit.reading(at_)));
  return {};
}

void Submit::review_groups(const keyspace::Edit& edit) {
  if (regroup_) regroup_ = *leaderboard::Regroup::plan(edit.options(), edit.leaderboard(), member_, groups_);
}

void Submit::begin(keyspace::Edit& edit, keyspace::Outcome::Kind kind) {
  note_standing(edit);
  if (regroup_ && regroup_->changed() > 0 && kind != keyspace::Outcome::kSkipped) change_groups(edit, kind);
}

// An event that is older than the member's latest says where the member was then. It counts for those groups,
// and the member then goes back to the ones that it has now.
void Submit::change_groups(keyspace::Edit& edit, keyspace::Outcome::Kind kind) {
  if (kind == keyspace::Outcome::kHeldBack || has_later_event(*edit.leaderboard(), submission()))
    returning_ = regroup_->left(edit.options());
  RANKD_CHECK_OK(regroup_->emit_changes(edit.committer()));
  // A member that changes group has its previous rank in the new one.
  const auto is_asked_about = [&](const leaderboard::Assignment& each) {
    return equals_ignoring_case(each.grouping, *within_.grouping);
  };
  if (within_.grouping && std::ranges::none_of(returning_, is_asked_about)) note_standing(edit);
}

void Submit::end(keyspace::Edit& edit) {
  if (!returning_.empty()) {
    const auto back = leaderboard::Regroup::plan(edit.options(), edit.leaderboard(), member_, returning_);
    RANKD_CHECK_OK(back->emit_changes(edit.committer()));
  }
  if (token_) spend_token(edit, member_, *token_);
}

void Submit::note_standing(const keyspace::Edit& edit) {
  old_rank_.reset();
  old_place_.reset();
  const keyspace::Reading reading = edit.reading(at_);
  const ranking::Board& board = **within_.board(reading, member_);
  const ranking::Cursor entry = board.ranked().find(member_);
  if (!entry || is_beyond_cap(reading, member_)) return;
  const ranking::Standings standings(board);
  old_rank_ = standings.rank(entry, format_.ranks);
  if (most_passed_) old_place_ = standings.place(entry);
}

Status Submit::reply(Call& call, const keyspace::Edit& edit, const keyspace::Outcome& outcome) {
  return write_row(call, edit, status_text(outcome), outcome.passed_conditions() ? &outcome.entry : nullptr);
}

Status Submit::reply_to_retry(Call& call, const keyspace::Edit& edit, Nanos first_try) {
  at_ = at_.value_or(first_try);
  note_standing(edit);
  return write_row(call, edit, "duplicate", nullptr);
}

Status Submit::write_row(Call& call, const keyspace::Edit& edit, std::string_view status,
                         const ranking::Entry* written) {
  const keyspace::Reading reading = edit.reading(at_);
  const auto within = within_.board(reading, member_);
  // A board that has emptied is gone, and its groupings with it.
  const ranking::Board& board = within.ok() ? **within : reading.board();
  const bool is_dropped = is_beyond_cap(reading, member_);
  const ranking::Cursor entry = is_dropped ? ranking::Cursor() : board.ranked().find(member_);

  RowExtras extras;
  extras.second_rank = old_rank_;
  if (with_status_) extras.status = status;
  if (most_passed_) extras.passed = places_passed(board, entry);
  const RowWriter rows(call, reading, board, format_, within_, member_);
  if (entry)
    return rows.write(ranking::Standings(board).rank(entry, format_.ranks), member_,
                      board.schema().entry(entry), &extras);
  if (written != nullptr && (is_dropped || !reading.board().find(member_)))
    return rows.write(std::nullopt, member_, *written, &extras);
  if (!is_dropped) return rows.write_member(member_, &extras);
  call.reply.null();
  return {};
}

// Only this member has moved, so those that it overtook now lie just behind it, down to its old place.
ranking::Range Submit::places_passed(const ranking::Board& board, ranking::Cursor entry) const {
  if (!entry) return {};
  const size_t first = ranking::Standings(board).place(entry) + 1;
  const size_t end = old_place_ ? std::min(*old_place_ + 1, board.ranked().size()) : board.ranked().size();
  return narrow({first, std::max(first, end)}, 0, *most_passed_, false);
}

}  // namespace rankd::commands
