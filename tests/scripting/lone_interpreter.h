#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "rankd/scripting/interpreter.h"

namespace rankd::test {

// An interpreter with no server. Every command gets `canned` as its reply.
class LoneInterpreter : public ::testing::Test, public scripting::Host {
 public:
  // The encoded reply.
  std::string eval(std::string_view source, bool resp3 = false) {
    resp::Writer reply;
    reply.set_resp3(resp3);
    checks = 0;
    const auto script = lua.load(source, scripting::Interpreter::Keep::kWhileUsed, memory_limit);
    const Status status =
        script.ok() ? lua.run(**script, {{}, {}, memory_limit}, *this, reply) : script.error();
    if (!status.ok()) reply.error(status.error());
    return std::string(reply.buffer().bytes());
  }

  ::testing::AssertionResult fails_with(std::string_view source, std::string_view words) {
    const std::string reply = eval(source);
    if (reply.starts_with('-') && reply.find(words) != std::string::npos)
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << source << " gave " << reply.substr(0, 300);
  }

  std::string_view call(scripting::Texts request, bool /*resp3*/) override {
    requests.emplace_back(request.begin(), request.end());
    return canned;
  }
  Result<bool> may_call(scripting::Texts /*request*/) override { return true; }
  bool keep_running() override { return ++checks <= patience; }
  void log(scripting::Severity /*severity*/, std::string_view text) override { logged = text; }

  scripting::Interpreter lua{"7.4.1"};
  size_t memory_limit = 8 << 20;
  size_t patience = SIZE_MAX;  // how many checks a script survives
  size_t checks = 0;
  std::string canned = "+OK\r\n";
  std::vector<std::vector<std::string>> requests;
  std::string logged;
};

}  // namespace rankd::test
