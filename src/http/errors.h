#pragma once

#include "rankd/base/result.h"
#include "rankd/http/message.h"

namespace rankd::http {

// Error codes of this layer's own, beside those that commands answer with.
inline constexpr std::string_view kNotFound = "NOTFOUND";
inline constexpr std::string_view kNoPermission = "NOPERM";
inline constexpr std::string_view kNameTaken = "TAKEN";
inline constexpr std::string_view kNotJson = "NOTJSON";
inline constexpr std::string_view kTooLarge = "TOOLARGE";
// A key is still catching up. The client never sees this: its request runs again later.
inline constexpr std::string_view kBehind = "BEHIND";

Error no_such_board(std::string_view key);
Error not_a_board(std::string_view key, std::string_view code = kNotFound);
Error no_such_member(std::string_view member);

// The response to an error, with the status that fits its cause.
Response failure(const Error& error);

}  // namespace rankd::http
