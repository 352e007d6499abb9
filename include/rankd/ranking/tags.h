#pragma once

#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace rankd::ranking {

// Bit i is set if byte i of the sixteen at `tags` is `tag`.
inline uint32_t match_tags(const void* tags, uint8_t tag) {
#ifdef __SSE2__
  const __m128i bytes = _mm_loadu_si128(static_cast<const __m128i*>(tags));
  return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(static_cast<char>(tag))));
#else
  uint32_t matches = 0;
  for (int i = 0; i < 16; ++i) matches |= uint32_t{static_cast<const uint8_t*>(tags)[i] == tag} << i;
  return matches;
#endif
}

}  // namespace rankd::ranking
