#include "rankd/commands/session.h"

namespace rankd::commands {

void StoredCommands::add(const Invocation& invocation) {
  shapes_.push_back({invocation.row, invocation.request.size()});
  for (const std::string_view word : invocation.request) {
    text_.insert(text_.end(), word.begin(), word.end());
    word_sizes_.push_back(word.size());
  }
}

std::span<const Invocation> StoredCommands::list() {
  if (invocations_.size() == shapes_.size()) return invocations_;
  words_.clear();
  words_.reserve(word_sizes_.size());
  const char* text = text_.data();
  for (const size_t size : word_sizes_) words_.emplace_back(std::exchange(text, text + size), size);

  invocations_.clear();
  invocations_.reserve(shapes_.size());
  Request rest = words_;
  for (const Shape& shape : shapes_) {
    invocations_.push_back({shape.row, rest.first(shape.words)});
    rest = rest.subspan(shape.words);
  }
  return invocations_;
}

size_t StoredCommands::bytes() const {
  return text_.size() + word_sizes_.size() * sizeof(size_t) + shapes_.size() * sizeof(Shape);
}

}  // namespace rankd::commands
