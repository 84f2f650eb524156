#include "base/edit_distance.h"

#include <cstdint>

namespace akin {

// The bit-parallel recurrence of Myers (1999), with the transpositions of Hyyrö (2003). A column of
// the table is kept as the places where it steps up and down.
int EditDistance(std::u16string_view a, std::u16string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  while (!a.empty() && !b.empty() && a.back() == b.back()) {
    a.remove_suffix(1);
    b.remove_suffix(1);
  }
  if (a.empty() || b.empty()) return static_cast<int>(a.size() + b.size());

  const uint64_t bottom = uint64_t{1} << (a.size() - 1);
  int distance = static_cast<int>(a.size());
  uint64_t up = ~uint64_t{0};
  uint64_t down = 0;
  uint64_t free_diagonal = 0;
  uint64_t previous_equal = 0;
  for (const char16_t symbol : b) {
    uint64_t equal = 0;
    for (size_t i = 0; i < a.size(); ++i) equal |= static_cast<uint64_t>(a[i] == symbol) << i;
    const uint64_t swapped = ((~free_diagonal & equal) << 1) & previous_equal;
    free_diagonal = (((equal & up) + up) ^ up) | equal | down | swapped;
    uint64_t gained = down | ~(free_diagonal | up);
    uint64_t lost = up & free_diagonal;
    distance += static_cast<int>((gained & bottom) != 0) - static_cast<int>((lost & bottom) != 0);
    gained = gained << 1 | 1;
    lost <<= 1;
    up = lost | ~(free_diagonal | gained);
    down = gained & free_diagonal;
    previous_equal = equal;
  }
  return distance;
}

}  // namespace akin
