#pragma once

namespace rankd {

// Prints the condition and where it stands to standard error, and aborts.
[[noreturn, gnu::cold]] void check_failed(const char* condition, const char* file, int line,
                                          const char* cause = nullptr);

}  // namespace rankd

// States an invariant, in release builds too. A server whose invariant is broken stops at once, before
// it can log or send something wrong; a restart recovers all that it had acknowledged.
#define RANKD_CHECK(condition)                       \
  (__builtin_expect(static_cast<bool>(condition), 1) \
       ? void()                                      \
       : ::rankd::check_failed(#condition, __FILE__, __LINE__))

// The same for a Status or Result that cannot be an error. It prints the error's message too.
#define RANKD_CHECK_OK(expression)                                                                   \
  do {                                                                                               \
    if (const auto& rankd_outcome = (expression); !rankd_outcome.ok()) [[unlikely]] {                \
      ::rankd::check_failed(#expression, __FILE__, __LINE__, rankd_outcome.error().message.c_str()); \
    }                                                                                                \
  } while (false)
