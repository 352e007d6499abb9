#include "rankd/leaderboard/history/write_journal.h"

#include <algorithm>
#include <array>

#include "rankd/base/bytes.h"
#include "rankd/leaderboard/history/remembered_write.h"

namespace rankd::leaderboard {
namespace {

// A chunk grows as a string does until it has this much room, and then it is filled and no more.
constexpr size_t kFullChunk = 32 * 1024;
constexpr size_t kMostLinkBytes = 20;

constexpr int kChunkWord = 0;
constexpr int kNewestWord = 1;

}  // namespace

void WriteJournal::set_duration(Nanos duration, Nanos now) {
  // A snapshot alters the options before it has any record, and those that follow must all count.
  if (!chunks_.empty()) forgotten_until_ = cutoff(now);
  duration_ = duration;
}

void WriteJournal::visit(std::string_view member, Nanos now,
                         const std::function<bool(std::string_view)>& visit) const {
  for (auto link = read(newest(member)); link; link = read(link->previous)) {
    if (RememberedWrite::clock_of(link->record) <= cutoff(now) || !visit(link->record)) return;
  }
}

bool WriteJournal::knows(std::string_view member, Nanos now) const {
  const auto link = read(newest(member));
  return link && RememberedWrite::clock_of(link->record) > cutoff(now);
}

void WriteJournal::apply(const change::Remember& change) {
  const auto has_room = [&](const auto& last) {
    const std::string& bytes = last.second.bytes;
    return last.first + bytes.size() == end_ &&
           (bytes.capacity() < kFullChunk ||
            bytes.size() + change.record.size() + kMostLinkBytes <= bytes.capacity());
  };
  if (chunks_.empty() || !has_room(*chunks_.rbegin())) chunk_bytes_ += chunks_[end_].bytes.capacity();
  auto& [start, chunk] = *chunks_.rbegin();
  const ranking::Lookup head = newest_.look_up(change.member);

  chunk_bytes_ -= chunk.bytes.capacity();
  ByteWriter writer{chunk.bytes};
  writer.varint(head.entry ? end_ - head.entry.word(kNewestWord) : 0);
  writer.text(change.record);
  chunk_bytes_ += chunk.bytes.capacity();
  chunk.latest = std::max(chunk.latest, RememberedWrite::clock_of(change.record));
  ++chunk.live;

  newest_.put_in_place(head, std::array{head.entry ? head.entry.word(kChunkWord) : start, end_});
  end_ = start + chunk.bytes.size();
  ids_given_ = std::max(ids_given_, RememberedWrite::id_of(change.record));
}

void WriteJournal::apply(const change::Unremember& change) {
  Offset head = newest(change.member);
  if (head == 0) return;
  uint64_t left = change.count;
  for (auto link = read(head); link && left > 0; link = read(head), --left) {
    head = link->previous;
    if (--chunks_[link->chunk].live == 0) free_chunk(link->chunk);
  }
  set_newest(change.member, head);
}

void WriteJournal::rename(std::string_view member, std::string_view name) {
  apply(change::Unremember{name});
  const Offset head = newest(member);
  if (head == 0) return;
  newest_.erase(member);
  set_newest(name, head);
}

WriteJournal WriteJournal::emptied() const {
  WriteJournal empty;
  empty.duration_ = duration_;
  empty.ids_given_ = ids_given_;
  return empty;
}

Nanos WriteJournal::next_expiry() const {
  if (has_member_to_review()) return kLongAgo;
  return chunks_.empty() ? kForever : later_by(chunks_.begin()->second.latest, duration_);
}

void WriteJournal::tidy(Nanos now, Budget& budget) {
  for (; !budget.spent() && next_expiry() <= now; budget.spend()) {
    if (has_member_to_review()) {
      const ranking::Cursor first = newest_.first();
      set_newest(std::string(first.member()), first.word(kNewestWord));
    } else {
      free_chunk(chunks_.begin()->first);
    }
  }
}

// Members come in the order of their newest records, so a loaded journal is nearly in order of time too.
// Otherwise a few recent records would keep all its chunks from being freed.
void WriteJournal::outline(Nanos now, Outline& outline) const {
  if (ids_given_ != 0) outline.add(change::CountWrites{ids_given_});
  const auto describe_records = [this, now](ranking::Cursor row, const Emit& emit) -> Status {
    std::vector<std::string_view> records;
    visit(row.member(), now, [&](std::string_view record) {
      records.push_back(record);
      return true;
    });
    for (auto record = records.rbegin(); record != records.rend(); ++record)
      RANKD_TRY(emit(change::Remember{row.member(), *record}));
    return {};
  };
  outline.add(Table{
      .rows = [this] { return &newest_; }, .describe = describe_records, .best_sorted_by = kNewestWord});
}

std::optional<WriteJournal::Link> WriteJournal::read(Offset offset) const {
  const auto after = chunks_.upper_bound(offset);
  if (after == chunks_.begin()) return std::nullopt;
  const auto& [start, chunk] = *std::prev(after);
  if (offset - start >= chunk.bytes.size()) return std::nullopt;
  ByteReader reader{std::string_view(chunk.bytes).substr(offset - start)};
  const uint64_t distance = reader.varint();
  return Link{start, reader.text(), distance != 0 ? offset - distance : 0};
}

WriteJournal::Offset WriteJournal::newest(std::string_view member) const {
  const ranking::Cursor head = newest_.find(member);
  return head ? head.word(kNewestWord) : 0;
}

void WriteJournal::set_newest(std::string_view member, Offset offset) {
  if (const auto link = read(offset)) {
    newest_.put(member, std::array{link->chunk, offset});
  } else {
    newest_.erase(member);
  }
}

bool WriteJournal::has_member_to_review() const {
  return !newest_.empty() && !chunks_.contains(newest_.first().word(kChunkWord));
}

void WriteJournal::free_chunk(Offset offset) {
  chunk_bytes_ -= chunks_.extract(offset).mapped().bytes.capacity();
}

}  // namespace rankd::leaderboard
