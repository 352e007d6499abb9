#include "rankd/keyspace/window.h"

namespace rankd::keyspace {
namespace {

using ranking::Entry;

// The key in History::metas of metadata that belongs to no bucket.
constexpr int64_t kPinned = INT64_MIN;

// Buckets fit in 31 bits. The hash below them keeps the many members of one bucket from tying.
constexpr int64_t kTurnsPerBucket = int64_t{1} << 32;
int64_t turn(int64_t bucket, std::string_view member) {
  return bucket * kTurnsPerBucket + ranking::Hash(member).shuffle();
}

}  // namespace

size_t Window::History::bytes() const {
  constexpr size_t kMapNode = 80;
  size_t total = sizeof *this + rows.capacity() * sizeof(ranking::Word);
  if (metas) {
    for (const auto& [bucket, text] : *metas) total += kMapNode + text.capacity();
  }
  return total;
}

const std::string* Window::History::meta(int64_t bucket) const {
  if (!metas) return nullptr;
  const auto found = metas->find(bucket);
  return found != metas->end() ? &found->second : nullptr;
}

Window::Window(const ranking::Schema& schema, ranking::Mode mode, int length)
    : board_(schema), mode_(std::move(mode)), length_(length), row_words_(schema.fields().size() + 2) {}

int64_t Window::bucket_of(const History& history, size_t row) const {
  return static_cast<int64_t>(history.rows[row * row_words_]);
}

Entry Window::entry_of(const History& history, size_t row) const {
  const auto words = ranking::WordSpan(history.rows).subspan(row * row_words_, row_words_);
  return {ranking::Score(words.subspan(1, row_words_ - 2)), static_cast<Nanos>(words.back())};
}

size_t Window::row_from(const History& history, int64_t bucket) const {
  size_t low = 0;
  for (size_t high = row_count(history); low < high;) {
    const size_t middle = (low + high) / 2;
    if (bucket_of(history, middle) < bucket) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

bool Window::fold(std::optional<Folded>& folded, ranking::WordSpan score, Nanos time) const {
  if (!folded) {
    folded = Folded{{ranking::Score(score), time}};
    return true;
  }
  const auto effect = mode_.apply(board_.schema(), folded->entry, score, time);
  if (effect.overflow) folded->overflow = effect.overflow;
  return std::is_neq(effect.order);
}

void Window::fold_rows(std::optional<Folded>& folded, const History& history, int64_t first,
                       int64_t last) const {
  std::optional<size_t> decisive;
  for (size_t row = row_from(history, first), end = row_from(history, last + 1); row < end; ++row) {
    const ranking::Word* const words = &history.rows[row * row_words_];
    if (fold(folded, {words + 1, row_words_ - 2}, static_cast<Nanos>(words[row_words_ - 1]))) decisive = row;
  }
  if (decisive) folded->meta = history.meta(bucket_of(history, *decisive));
}

const std::string* Window::shown_meta(const History& history, int64_t last) const {
  std::optional<Folded> folded;
  fold_rows(folded, history, last - length_ + 1, last);
  return folded ? folded->meta : nullptr;
}

std::optional<Entry> Window::bucket_entry(std::string_view member, int64_t bucket) const {
  const History* const history = histories_.find(member);
  if (history == nullptr) return std::nullopt;
  const size_t row = row_from(*history, bucket);
  if (row == row_count(*history) || bucket_of(*history, row) != bucket) return std::nullopt;
  return entry_of(*history, row);
}

Window::Folded Window::preview(std::string_view member, int64_t bucket, const Entry& entry) const {
  const History* const history = histories_.find(member);
  const int64_t last = std::max(bucket, current_);
  std::optional<Folded> folded;
  if (history != nullptr) fold_rows(folded, *history, last - length_ + 1, bucket - 1);
  if (folded) folded->overflow.reset();  // not this write's doing
  fold(folded, entry.score, entry.time);
  if (history != nullptr) fold_rows(folded, *history, bucket + 1, last);
  return *folded;
}

void Window::put(std::string_view member, const Row& written, bool restoring) {
  const auto& [bucket, entry, meta] = written;
  History* history = histories_.find(member);
  if (history != nullptr) {
    // On replay, the member may have left the window since it was last refreshed.
    drop_departed(*history);
    history_bytes_ -= history->bytes();
    if (history->rows.empty()) history->metas.reset();
  } else {
    history = &histories_.insert(member, turn(bucket + length_, member), std::make_unique<History>());
  }
  const size_t row = row_from(*history, bucket);
  auto words = history->rows.begin() + static_cast<ptrdiff_t>(row * row_words_);
  if (row == row_count(*history) || bucket_of(*history, row) != bucket) {
    words = history->rows.insert(words, row_words_, static_cast<ranking::Word>(bucket));
  }
  *std::copy(entry.score.begin(), entry.score.end(), words + 1) = static_cast<ranking::Word>(entry.time);
  if (meta) {
    if (!history->metas) history->metas = std::make_unique<std::map<int64_t, std::string>>();
    const bool best = mode_ == ranking::Mode::kBest;
    if (best) (*history->metas)[bucket] = *meta;
    if (!best || (!restoring && shown_meta(*history, std::max(bucket, current_)) == history->meta(bucket)))
      (*history->metas)[kPinned] = *meta;
  }
  history_bytes_ += history->bytes();
}

bool Window::pin_meta(std::string_view member, std::string_view meta) {
  History* const history = histories_.find(member);
  if (history == nullptr) return false;
  history_bytes_ -= history->bytes();
  if (!history->metas) history->metas = std::make_unique<std::map<int64_t, std::string>>();
  const std::string* const shown = shown_meta(*history, current_);
  std::erase_if(*history->metas, [&](const auto& own) { return &own.second == shown; });
  (*history->metas)[kPinned] = meta;
  history_bytes_ += history->bytes();
  return true;
}

void Window::defer(std::string_view member) { histories_.reorder(member, turn(current_, member)); }

size_t Window::rows_of(ranking::Cursor overdue) const { return row_count(histories_.value(overdue)); }

ranking::Cursor Window::overdue() const { return histories_.due((current_ + 1) * kTurnsPerBucket - 1); }

bool Window::refresh(std::string_view member, bool hidden) {
  History& history = *histories_.find(member);
  drop_departed(history);
  if (history.rows.empty()) return erase(member);

  int64_t due = bucket_of(history, 0) + length_;
  if (const size_t future = row_from(history, current_ + 1); future < row_count(history)) {
    due = std::min(due, bucket_of(history, future));
  }
  histories_.reorder(member, turn(due, member));

  std::optional<Folded> folded;
  fold_rows(folded, history, INT64_MIN, current_);
  if (folded && folded->meta == nullptr) folded->meta = history.meta(kPinned);
  return show(member, folded, hidden);
}

void Window::drop_departed(History& history) {
  if (history.rows.empty() || !has_left(bucket_of(history, 0))) return;
  history_bytes_ -= history.bytes();
  const int64_t oldest = current_ - length_ + 1;
  auto& rows = history.rows;
  rows.erase(rows.begin(), rows.begin() + static_cast<ptrdiff_t>(row_from(history, oldest) * row_words_));
  if (rows.size() < rows.capacity() / 2) rows.shrink_to_fit();
  if (history.metas)
    history.metas->erase(history.metas->upper_bound(kPinned), history.metas->lower_bound(oldest));
  history_bytes_ += history.bytes();
}

bool Window::show(std::string_view member, const std::optional<Folded>& folded, bool hidden) {
  if (!folded) return board_.erase(member);
  const std::string* const old_meta = board_.meta(member);
  const bool new_meta =
      old_meta != nullptr && folded->meta != nullptr ? *old_meta != *folded->meta : old_meta != folded->meta;
  if (new_meta) {
    board_.set_meta(member,
                    folded->meta != nullptr ? std::optional<std::string_view>(*folded->meta) : std::nullopt);
  }
  return board_.update(member, folded->entry, hidden) || new_meta;
}

bool Window::erase(std::string_view member) {
  if (const auto history = histories_.take(member)) history_bytes_ -= history->bytes();
  return board_.erase(member);
}

Status Window::for_each_history(const Visit& visit) const {
  std::vector<Row> rows;
  for (ranking::Cursor cursor = histories_.index().first(); cursor; cursor.advance()) {
    const History& history = histories_.value(cursor);
    rows.clear();
    for (size_t row = row_from(history, current_ - length_ + 1); row < row_count(history); ++row) {
      rows.push_back({bucket_of(history, row), entry_of(history, row)});
      if (const std::string* const meta = history.meta(rows.back().bucket)) rows.back().meta = *meta;
    }
    if (!rows.empty()) RANKD_TRY(visit(cursor.member(), rows, history.meta(kPinned)));
  }
  return {};
}

}  // namespace rankd::keyspace
