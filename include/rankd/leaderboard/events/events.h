#pragma once

#include "rankd/leaderboard/events/event_log.h"
#include "rankd/leaderboard/feature.h"

namespace rankd::leaderboard {

// The events of a board with `EVENTS`. Whatever causes one commits it with its own changes, through raise().
//
// This feature raises those that time brings: periods become final, and members change tier. It dates each by
// when it fell due, and logs how far it has come along with it. So a server that was down, or has just taken
// over, gives the same events with the same ids as one that never stopped.
class Events final : public Feature {
 public:
  explicit Events(const Leaderboard& owner) : Feature(owner) {}
  static std::span<const Option> options();

  const EventLog& log() const { return log_; }
  EventId last_id() const { return progress_.last; }
  // While it is being rebuilt, its own events are still to come, so nothing may raise one.
  bool is_restoring() const { return progress_.restoring; }
  // Whether an event later than this one has been dropped.
  bool has_gap_after(EventId id) const { return id < progress_.dropped; }

  // Commits an event, unless the board keeps none of that type. Event::pack() lists the values.
  void raise(Nanos time, EventType type, std::string_view member,
             std::initializer_list<std::string_view> values, const Emit& commit) const;
  // To be committed just before an EraseRange of so many entries. Each then gets its event as it goes, so a
  // long range takes no longer to log than a short one.
  change::EventProgress expect_removals(uint64_t count, Nanos time) const;

  Status apply(const change::AddEvent& change, Applying& applying);
  Status apply(const change::DropEvents& change, Applying& applying);
  Status apply(const change::EventProgress& change, Applying& applying);

  // The events are a sequence, which looks after itself unless they are all taken away.
  static Reach reach(const change::AddEvent&, const VisitName&) { return Reach::kNamedRows; }
  static Reach reach(const change::DropEvents&, const VisitName&) { return Reach::kNamedRows; }
  Reach reach(const change::EventProgress& change, const VisitName&) const {
    return change.restoring ? Reach::kWholeKey : is_restoring() ? Reach::kRoll : Reach::kNamedRows;
  }

 private:
  // One of EventProgress::next_final.
  struct NextFinal {
    size_t slot = 0;
    Nanos time = kForever;
  };

  int64_t steps_per_entry() const override;
  void entry_changed(const Feed& feed, const EntryChange& change) override;
  void entries_leaving(const Feed& feed, Source source, ranking::Range positions) override;
  void started(Nanos now) override;
  void altered(const Options& before, Nanos now, const Feed& feed) override;
  void rename(std::string_view member, std::string_view name) override;
  void forget(std::string_view member) override;
  Schedule schedule() const override;
  void do_duties(Nanos now, Budget& budget, const Emit& commit) override;
  bool knows(std::string_view member, Nanos) const override { return log_.count_of(member) > 0; }
  bool keeps_key() const override { return log_.size() > 0; }
  size_t bytes() const override { return sizeof *this + log_.bytes(); }
  void outline_start(Outline& outline) const override;
  void outline(Nanos now, Outline& outline) const override;
  const ranking::Index* table_for(bool writing) const override { return writing ? &log_.members() : nullptr; }

  const Options& rules() const;
  EventId next_id(Nanos time) const;
  void append(const Event& event, const Feed& feed);
  void tell_removal(std::string_view member, const Feed& feed);
  void clear(const Feed& feed);

  // These are in timed_events.cpp.
  int64_t first_to_tell(const Options& options, size_t slot, Nanos now) const;
  NextFinal next_final() const;
  Nanos moves_due() const;
  Nanos expiry_due() const;
  void tell_final(NextFinal next, Nanos now, const Emit& commit) const;
  void tell_moves(Budget& budget, const Emit& commit) const;

  EventLog log_;
  change::EventProgress progress_;
};

}  // namespace rankd::leaderboard
