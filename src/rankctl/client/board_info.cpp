#include "rankd/rankctl/client/board_info.h"

#include <map>
#include <random>

#include "rankd/base/number.h"

namespace rankd::rankctl {

Result<BoardInfo> parse_board_info(const Reply& reply) {
  if (reply.is_error()) {
    if (reply.text().starts_with("NOAUTH")) return fail("the server needs a password; set RANKD_PASSWORD");
    if (reply.text().starts_with("ERR unknown command")) {
      return fail("the server is not rankd, since it lacks LB.INFO; check --host and --port");
    }
    return Error{std::string(reply.text())};
  }
  std::map<std::string_view, Reply> facts;
  for (size_t i = 0; i + 1 < reply.size(); i += 2) facts[reply[i].text()] = reply[i + 1];

  auto fields = parse_fields(facts["fields"].text());
  RANKD_TRY(fields);
  BoardInfo info{.fields = std::move(*fields),
                 .ties = std::string(facts["ties"].text()),
                 .mode = std::string(facts["mode"].text()),
                 .cap = static_cast<size_t>(facts["cap"].integer()),
                 .members = static_cast<size_t>(facts["members"].integer()),
                 .hidden = static_cast<size_t>(facts["hidden"].integer()),
                 .exists = facts["exists"].integer() != 0,
                 .is_view = facts["sources"].size() > 0,
                 .has_periods = !facts["periods"].is_nil()};
  if (!facts["template"].is_nil()) info.template_glob = facts["template"].text();

  for (const char* option : {"fields", "ties", "mode", "cap", "dedupe", "periods", "tz", "daystart",
                             "weekstart", "grace", "keep"}) {
    const Reply& value = facts[option];
    if (value.text().empty() && value.integer() == 0) continue;
    info.options.emplace_back(option);
    info.options.push_back(value.text().empty() ? std::to_string(value.integer())
                                                : std::string(value.text()));
  }
  return info;
}

Result<BoardInfo> describe_board(Connection& server, std::string_view key) {
  Reply answer;
  server.send({"LB.INFO", key}, [&](const Reply& reply) { answer = reply; });
  RANKD_TRY(server.drain());
  return parse_board_info(answer);
}

// A board of its own may have such a name too, so the server is asked, with a write of an empty range.
Status refuse_period_key(Connection& server, std::string_view key, const BoardInfo& board) {
  if (!board.has_periods || key.find('@') == std::string_view::npos) return {};
  Status writable;
  server.send({"ZREMRANGEBYRANK", key, "1", "0"}, [&](const Reply& reply) {
    if (reply.is_error() && reply.text().ends_with("read-only")) writable = Error{std::string(reply.text())};
  });
  RANKD_TRY(server.drain());
  return writable;
}

Result<MemberLimit> MemberLimit::ask(Connection& server) {
  MemberLimit limit;
  server.send({"CONFIG", "GET", "max-member-size"},
              [&](const Reply& reply) { limit.bytes = parse_integer(reply[1].text()); });
  RANKD_TRY(server.drain());
  return limit;
}

Status MemberLimit::check(std::string_view member) const {
  if (!bytes || std::ssize(member) <= *bytes) return {};
  return fail("the member has {} bytes, and max-member-size is {}", member.size(), *bytes);
}

Request create_command(std::string_view key, const std::vector<std::string>& options) {
  Request command{"LB.CREATE", key};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

std::string scratch_suffix() {
  std::random_device random;
  return fmt::format(".rankctl-{:08x}{:08x}", random(), random());
}

}  // namespace rankd::rankctl
