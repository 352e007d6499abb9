#include "rankd/access/passwords.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

namespace rankd::access {
namespace {

constexpr size_t kHashDigits = 2 * SHA256_DIGEST_LENGTH;

Status check_hash(std::string_view hash) {
  if (hash.size() == kHashDigits && hash.find_first_not_of("0123456789abcdef") == std::string_view::npos) {
    return {};
  }
  return fail(
      "The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters");
}

}  // namespace

std::string Passwords::hash_of(std::string_view password) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  RANKD_CHECK(
      SHA256(reinterpret_cast<const unsigned char*>(password.data()), password.size(), digest.data()));
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

Status Passwords::add(std::string_view hash) {
  RANKD_TRY(check_hash(hash));
  if (std::find(hashes_.begin(), hashes_.end(), hash) != hashes_.end()) return {};
  if (hashes_.size() == kMaxCount) return fail("A user has at most {} passwords", kMaxCount);
  hashes_.emplace_back(hash);
  accept_any_ = false;
  return {};
}

Status Passwords::remove(std::string_view hash) {
  RANKD_TRY(check_hash(hash));
  if (std::erase(hashes_, hash) > 0) return {};
  return fail("The password you are trying to remove from the user does not exist");
}

void Passwords::reset(bool accept_any) {
  hashes_.clear();
  accept_any_ = accept_any;
}

bool Passwords::accept(std::string_view guess) const {
  if (accept_any_) return true;
  const std::string guessed = hash_of(guess);
  bool found = false;
  for (const std::string& hash : hashes_)
    found |= CRYPTO_memcmp(hash.data(), guessed.data(), kHashDigits) == 0;
  return found;
}

std::string random_password(size_t digits) {
  std::vector<unsigned char> bytes((digits + 1) / 2);
  RANKD_CHECK(RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) == 1);
  return fmt::format("{:02x}", fmt::join(bytes, "")).substr(0, digits);
}

}  // namespace rankd::access
