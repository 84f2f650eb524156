// Korea's provinces and districts, by any of their names.

#ifndef AKIN_MATCHER_ADDRESS_KOREAN_PLACES_H_
#define AKIN_MATCHER_ADDRESS_KOREAN_PLACES_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"

namespace akin {

// Names are in whole syllables, not in jamo. Immutable.
class KoreanPlaces {
 public:
  // A bit for each province.
  using Provinces = uint32_t;
  static constexpr Provinces kAnywhere = ~Provinces{0};
  static constexpr size_t kLongestName = 8;

  struct Place {
    std::u16string official;
    Provinces provinces = 0;
  };

  static const KoreanPlaces& Get();

  // By its official, short, former or Latin name. Null if there is none.
  const Place* Province(std::u16string_view name) const;
  // By its name, with or without 시, 군 or 구, or in Latin letters with it. One of `within` goes
  // first.
  const Place* District(std::u16string_view name, Provinces within = kAnywhere) const;

 private:
  KoreanPlaces();
  void AddDistrict(std::u16string_view jamo, Provinces provinces, bool is_present);

  absl::flat_hash_map<uint64_t, Place> provinces_;
  absl::flat_hash_map<uint64_t, absl::InlinedVector<Place, 1>> districts_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_ADDRESS_KOREAN_PLACES_H_
