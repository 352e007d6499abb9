#include <algorithm>

#include "rankd/base/text.h"
#include "rankd/rankctl/import/plan.h"
#include "rankd/rankctl/terminal/console.h"

namespace rankd::rankctl {
namespace {

constexpr size_t kMaxMetaBytes = 4096;

Status check_texts(Connection& server, const ImportPlan& plan) {
  const auto limit = MemberLimit::ask(server);
  RANKD_TRY(limit);
  const auto& [key, board, mode, sheet, entries, firsts] = plan;
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    if (const Status fits = limit->check(entries.members[entry]); !fits.ok()) {
      return sheet.problem(entry, sheet.member_label, fits.error());
    }
    if (const size_t size = entries.metas[entry].value_or("").size(); size > kMaxMetaBytes) {
      return sheet.problem(entry, sheet.meta_label,
                           fail("the metadata has {} bytes, and the limit is {}", size, kMaxMetaBytes));
    }
  }
  return {};
}

// Asks the server about each member once, and hands on the reply with the member's first entry.
Status ask_of_members(Connection& server, const ImportPlan& plan, std::string_view command,
                      const std::function<void(size_t, const Reply&)>& take) {
  for (size_t entry = 0; entry < plan.entries.size(); ++entry) {
    if (plan.firsts[entry] != entry) continue;
    server.send({command, plan.key, plan.entries.members[entry]},
                [&take, entry](const Reply& reply) { take(entry, reply); });
  }
  return server.drain();
}

Status check_sums(Connection& server, const ImportPlan& plan) {
  // Periods sum their entries apart, and a cap forgets totals, so there one sum would prove nothing.
  if (plan.board.has("periods") || plan.board.number("cap") > 0) return {};
  if (plan.mode.text().find("add") == std::string::npos) return {};
  const Entries& entries = plan.entries;
  const ranking::Schema& schema = entries.schema;
  // Each member's total is kept at its first entry.
  const size_t width = schema.fields().size();
  std::vector<ranking::Word> totals(entries.scores.size());
  std::vector<bool> known(entries.size());
  const auto keep = [&](size_t first, ranking::WordSpan score) {
    std::copy(score.begin(), score.end(), &totals[first * width]);
    known[first] = true;
  };
  const auto keep_reply = [&](size_t first, const Reply& row) {
    if (const auto score = schema.parse_score(row[2].text()); score.ok()) keep(first, *score);
  };
  if (plan.board.exists()) RANKD_TRY(ask_of_members(server, plan, "LB.GET", keep_reply));

  for (size_t entry = 0; entry < entries.size(); ++entry) {
    const size_t first = plan.firsts[entry];
    if (!known[first]) {
      keep(first, entries.score(entry));
      continue;
    }
    ranking::Entry total{ranking::Score(std::span(totals).subspan(first * width, width))};
    if (const auto field = plan.mode.apply(schema, total, entries.score(entry), 0).overflow) {
      return plan.sheet.problem(entry, plan.sheet.columns[*field].label,
                                fail("the total of {} would overflow {}", quote(entries.members[entry]),
                                     fields_text({schema.fields()[*field]})));
    }
    keep(first, total.score);
  }
  return {};
}

// ACCEPT has two scores, and each part of either may be `*`.
Status check_range(const ImportPlan& plan) {
  const std::string accept = plan.board.text("accept");
  const auto limits = split(accept, ' ');
  if (limits.size() != 2) return {};
  const ranking::Schema& schema = plan.entries.schema;
  for (const bool upper : {false, true}) {
    const auto parts = split(limits[upper ? 1 : 0], '#');
    for (size_t field = 0; field < std::min(parts.size(), schema.fields().size()); ++field) {
      const auto word = schema.parse_field(field, parts[field]);
      for (size_t entry = 0; word && entry < plan.entries.size(); ++entry) {
        const auto order =
            schema.orient(field, plan.entries.score(entry)[field]) <=> schema.orient(field, *word);
        if (upper ? std::is_lteq(order) : std::is_gteq(order)) continue;
        return plan.sheet.problem(entry, plan.sheet.columns[field].label,
                                  fail("it is out of range, as the board has ACCEPT {}", accept));
      }
    }
  }
  return {};
}

Status check_attempts(Connection& server, const ImportPlan& plan) {
  // Entries with times of their own may spend the attempts of other periods than the current one.
  if (!plan.board.has("attempts") || (plan.board.has("periods") && !plan.entries.times.empty())) return {};
  std::vector<int64_t> left(plan.entries.size(), INT64_MAX);
  RANKD_TRY(ask_of_members(server, plan, "LB.ATTEMPTS", [&](size_t first, const Reply& reply) {
    if (reply.is_integer()) left[first] = reply.integer();
  }));
  for (size_t entry = 0; entry < plan.entries.size(); ++entry) {
    if (--left[plan.firsts[entry]] >= 0) continue;
    return plan.sheet.problem(entry, plan.sheet.member_label,
                              fail("{} would have no attempts left", quote(plan.entries.members[entry])));
  }
  return {};
}

Status check_window_mode(const ImportPlan& plan) {
  const std::string own = plan.board.text("mode");
  if (plan.board.text("periods").find("last") == std::string::npos || plan.mode.text() == own) return {};
  return fail("a board with a rolling window takes writes in its own MODE only, which is {}", own);
}

}  // namespace

Status preflight(Connection& server, const ImportPlan& plan) {
  RANKD_TRY(check_groups(plan));
  RANKD_TRY(check_texts(server, plan));
  RANKD_TRY(check_window_mode(plan));
  RANKD_TRY(check_range(plan));
  RANKD_TRY(check_times(server, plan));
  RANKD_TRY(check_attempts(server, plan));
  return check_sums(server, plan);
}

}  // namespace rankd::rankctl
