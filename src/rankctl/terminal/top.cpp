#include <algorithm>
#include <chrono>
#include <thread>
#include <unordered_set>

#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/rankctl/boards/times.h"
#include "rankd/rankctl/client/board_info.h"
#include "rankd/rankctl/commands.h"
#include "rankd/rankctl/terminal/console.h"
#include "rankd/rankctl/terminal/table.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

struct TopOptions {
  std::string key;
  int64_t count = 10;
  std::string ranks = "strict";
  bool watch = false;
  double interval_seconds = 1;
};

constexpr size_t kTopPage = 1000;

struct TopView {
  BoardInfo board;
  std::vector<TableRow> rows;
};

Result<TopView> fetch_top(Connection& server, const TopOptions& options) {
  auto board = describe_board(server, options.key);
  RANKD_TRY(board);
  TopView view{.board = std::move(*board)};
  std::unordered_set<std::string> shown;  // a member that falls is met again on a later page
  Reply last;
  while (view.rows.size() < static_cast<size_t>(options.count)) {
    const size_t wanted = std::min(kTopPage, options.count - view.rows.size());
    const std::string count = std::to_string(wanted);
    Request command{"LB.TOP", options.key, count, "RANKS", options.ranks, "EXACTTIME"};
    if (!last.is_nil())
      command.insert(command.end(), {"AFTER", last[2].text(), last[3].text(), last[1].text()});
    const auto page = server.call(command);
    RANKD_TRY(page);
    for (size_t i = 0; i < page->size(); ++i) {
      last = (*page)[i];
      const auto time = parse_exact_time(last[3].text());
      RANKD_TRY(time);
      if (!shown.emplace(last[1].text()).second) continue;
      view.rows.push_back(
          {last[0].integer(), std::string(last[1].text()), std::string(last[2].text()), *time});
    }
    if (page->size() < wanted) break;
  }
  return view;
}

std::string joined_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

// Overwrites the screen in place, which does not flicker, and sets no mode that would need undoing.
std::string redrawn(const std::vector<std::string>& lines, Screen size) {
  std::string text = "\x1b[H";
  for (size_t i = 0; i < lines.size() && i + 1 < size.rows; ++i) {
    text += clip(lines[i], size.columns - 1) + "\x1b[K\n";
  }
  return text + "\x1b[J";
}

// The marks show the latest change, and stay until the next.
class Watcher {
 public:
  Watcher(Connection server, const TopOptions& options, TopView view)
      : server_(std::move(server)), options_(options), view_(std::move(view)), marks_(view_.rows.size()) {}

  Status run() {
    while (true) {
      RANKD_TRY(draw());
      std::this_thread::sleep_for(std::chrono::duration<double>(options_.interval_seconds));
      const Status polled = poll();
      const std::string trouble = polled.ok() ? "" : polled.error().message + "; trying again";
      if (!polled.ok() && trouble != trouble_ && !screen()) say(trouble);
      trouble_ = trouble;
    }
  }

 private:
  Status poll() {
    if (server_.failed()) {
      auto reopened = Connection::open(server_.endpoint());
      RANKD_TRY(reopened);
      server_ = std::move(*reopened);
    }
    auto view = fetch_top(server_, options_);
    RANKD_TRY(view);
    if (view->rows != view_.rows) marks_ = movements(view_.rows, view->rows);
    view_ = std::move(*view);
    return {};
  }

  Status draw() {
    const auto size = screen();
    const std::string state = size && !trouble_.empty() ? trouble_ : counted(view_.board.members, "member");
    std::vector<std::string> lines = table_lines(view_.board.fields, view_.rows, marks_);
    lines.insert(lines.begin(), printable(options_.key + ": " + state));
    std::string frame = size ? redrawn(lines, *size) : joined_lines(lines) + '\n';
    if (frame == frame_) return {};
    frame_ = std::move(frame);
    return print(frame_);
  }

  Connection server_;
  const TopOptions& options_;
  TopView view_;
  std::vector<std::string> marks_;
  std::string trouble_;
  std::string frame_;
};

Status run_top(const Endpoint& endpoint, const TopOptions& options) {
  auto server = Connection::open(endpoint);
  RANKD_TRY(server);
  auto view = fetch_top(*server, options);
  RANKD_TRY(view);
  if (options.watch) return Watcher(std::move(*server), options, std::move(*view)).run();
  if (view->rows.empty()) {
    say(view->board.exists ? quote(options.key) + " is empty" : "there is no board " + quote(options.key));
  }
  return print(joined_lines(table_lines(view->board.fields, view->rows, {})));
}

}  // namespace

void add_top_command(CommandLine& command_line) {
  const auto options = std::make_shared<TopOptions>();
  OptionList list = command_line.add("top", "Show the best of a board as a table",
                                     [options](const Endpoint& rankd) { return run_top(rankd, *options); });
  list.argument("KEY", options->key, "The board");
  list.integer("-n", options->count, 1, UINT32_MAX, "How many rows");
  list.choice<std::string>("--ranks", options->ranks,
                           {{"strict", "strict"}, {"competition", "competition"}, {"dense", "dense"}},
                           "How ties rank: 1 2 3 4 (default), 1 2 2 4 or 1 2 2 3");
  list.flag("--watch", options->watch, "Redraw it and mark who moved, until Ctrl-C");
  const auto store_interval = [options](const std::string& word) -> Status {
    options->interval_seconds = parse_double(word).value_or(0);
    if (options->interval_seconds >= 0.01 && options->interval_seconds <= 3600) return {};
    return fail("{} is not a number from 0.01 to 3600", quote(word));
  };
  list.parsed("--interval", "SECONDS", store_interval, "The time between looks (default 1)");
  list.needs("--interval", "--watch");
  list.footer("Example:\n  rankctl top game@week -n 20 --ranks dense --watch");
}

}  // namespace rankd::rankctl
