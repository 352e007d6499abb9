#include "rankd/commands/command.h"
#include "rankd/commands/engine.h"

namespace rankd::commands {
namespace {

Nanos deadline_after(Nanos now, Nanos timeout) {
  return timeout == 0 ? 0 : now + std::min(timeout, std::numeric_limits<Nanos>::max() - now);
}

}  // namespace

Status Call::check_reply_size(uint64_t count, uint64_t bytes_each) const {
  if (count <= reply.limit() / std::max<uint64_t>(bytes_each, 1)) return {};
  return fail("the reply would be larger than client-output-buffer-limit, {} bytes; ask for less",
              reply.limit());
}

Status Call::block(Request keys, Nanos timeout) {
  if (session.may_wait()) {
    engine.waiting().block(session, keys, deadline_after(engine.now(), timeout));
  } else {
    reply.null_array();
  }
  return {};
}

bool Call::park(Nanos timeout) {
  if (!session.may_wait()) return false;
  engine.waiting().park(session, deadline_after(engine.now(), timeout));
  return true;
}

}  // namespace rankd::commands
