#include <memory>

#include "support/harness.h"

namespace rankd::test {
namespace {

class CountingProtocol final : public engine::Protocol {
 public:
  explicit CountingProtocol(int& sweeps) : sweeps_(sweeps) {}

  size_t receive(engine::Session&, std::string_view input) override { return input.size(); }
  void refuse(resp::Writer&, const Error&) override {}
  void sweep(engine::Session&, Nanos) override { ++sweeps_; }

 private:
  int& sweeps_;
};

TEST_F(Commands, SweepsAProtocolUntilItsSessionIsDropped) {
  int sweeps = 0;
  Client visitor = connect();
  engine::Session& session = visitor.session();
  session.protocol = std::make_unique<CountingProtocol>(sweeps);
  engine::Sessions& sessions = engine().sessions();

  sessions.sweep(monotonic_now());
  EXPECT_EQ(sweeps, 1);
  sessions.close_after_reply(session);
  sessions.sweep(monotonic_now());
  EXPECT_EQ(sweeps, 2);
  sessions.drop(session);
  sessions.sweep(monotonic_now());
  EXPECT_EQ(sweeps, 2);
}

}  // namespace
}  // namespace rankd::test
