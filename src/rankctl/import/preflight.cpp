#include "rankd/rankctl/import/preflight.h"

#include <algorithm>

#include "rankd/base/text.h"

namespace rankd::rankctl {
namespace {

constexpr size_t kMaxMetaBytes = 4096;

Status check_sizes(Connection& server, const ImportPlan& plan) {
  const auto limit = MemberLimit::ask(server);
  RANKD_TRY(limit);
  for (size_t row = 0; row < plan.entries.size(); ++row) {
    if (const Status fits = limit->check(plan.entries.members[row]); !fits.ok()) {
      return plan.sheet.problem(row, plan.sheet.member_label, fits.error());
    }
    if (const size_t size = plan.entries.metas[row].value_or("").size(); size > kMaxMetaBytes) {
      return plan.sheet.problem(row, plan.sheet.meta_label,
                                fail("the metadata has {} bytes, and the limit is {}", size, kMaxMetaBytes));
    }
  }
  return {};
}

// Sets each member's total, which is kept at its first row, to the score that it has on the board.
Status fetch_totals(Connection& server, const ImportPlan& plan, std::vector<Value>& totals) {
  const Fields& fields = plan.entries.fields;
  std::vector<Value> score;
  const auto store = [&](size_t row, const Reply& reply) {
    score.clear();
    if (reply.size() > 0 && parse_score(fields, reply[2].text(), score).ok()) {
      std::copy(score.begin(), score.end(), &totals[row * fields.size()]);
    }
  };
  for (size_t row = 0; row < plan.entries.size(); ++row) {
    if (plan.first_rows[row] != row) continue;
    server.send({"LB.GET", plan.key, plan.entries.members[row]},
                [&store, row](const Reply& reply) { store(row, reply); });
  }
  return server.drain();
}

Status check_sums(Connection& server, const ImportPlan& plan) {
  const Entries& entries = plan.entries;
  const size_t width = entries.fields.size();
  const auto rules = split(plan.mode, ',');
  if (std::count(rules.begin(), rules.end(), "add") == 0) return {};
  // Periods sum their rows apart, and a cap forgets totals, so there one sum would prove nothing.
  if (plan.board.has_periods || plan.board.cap > 0) return {};

  std::vector<Value> totals(entries.values.size());  // 0 is zero in every type
  if (plan.board.members + plan.board.hidden > 0) RANKD_TRY(fetch_totals(server, plan, totals));
  for (size_t row = 0; row < entries.size(); ++row) {
    for (size_t i = 0; i < width; ++i) {
      if (rules.size() > 1 && rules[i] != "add") continue;
      Value& total = totals[plan.first_rows[row] * width + i];
      const auto sum = entries.fields[i].add(total, entries.score(row)[i]);
      if (!sum) {
        return plan.sheet.problem(
            row, plan.sheet.columns[i].label,
            fail("the total of {} would overflow {}", quote(entries.members[row]), entries.fields[i].text()));
      }
      total = *sum;
    }
  }
  return {};
}

// Only the server knows its calendar, so it is shown the row on a scratch board of the same kind,
// which begins and ends within one transaction.
Status rehearse_row(Connection& server, const ImportPlan& plan, size_t row) {
  const std::string scratch = scratch_suffix();
  const std::string score = score_text(plan.entries.fields, plan.entries.score(row));
  const std::string time = plan.entries.times.empty() ? "" : exact_time(plan.entries.times[row]);
  Request submit{"LB.SUBMIT", scratch, plan.entries.members[row], score, "MODE", plan.mode};
  if (!time.empty()) submit.insert(submit.end(), {"AT", time});

  server.send({"MULTI"});
  server.send(create_command(scratch, plan.board.options));
  server.send(submit);
  server.send({"DEL", scratch});
  const auto replies = server.call({"EXEC"});
  RANKD_TRY(replies);
  if (!(*replies)[1].is_error()) return {};
  return plan.sheet.problem(row, time.empty() ? plan.sheet.member_label : plan.sheet.time_label,
                            fail("the board would refuse it: {}", (*replies)[1].text()));
}

// The times that a board takes are one unbroken range, so the earliest and the latest decide.
Status check_periods(Connection& server, const ImportPlan& plan) {
  if (!plan.board.has_periods || plan.entries.size() == 0) return {};
  const std::vector<Nanos>& times = plan.entries.times;
  const auto [earliest, latest] = std::minmax_element(times.begin(), times.end());
  RANKD_TRY(rehearse_row(server, plan, earliest - times.begin()));
  return rehearse_row(server, plan, latest - times.begin());
}

}  // namespace

Status preflight(Connection& server, const ImportPlan& plan) {
  RANKD_TRY(check_sizes(server, plan));
  RANKD_TRY(check_sums(server, plan));
  return check_periods(server, plan);
}

}  // namespace rankd::rankctl
