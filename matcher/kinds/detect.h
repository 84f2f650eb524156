// Says what the columns of a table hold, from their values and their names.

#ifndef AKIN_MATCHER_KINDS_DETECT_H_
#define AKIN_MATCHER_KINDS_DETECT_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/text/options.h"

namespace akin {

// How many rows detection looks at.
inline constexpr size_t kDetectionSample = 2000;

struct ColumnSample {
  // It only breaks a tie between kinds that the values allow.
  std::string_view header;
  // It is several columns joined, so its header cannot name one part.
  bool is_joined = false;
  // Set if the user gave it.
  std::optional<ColumnKind> kind;
  // One for each row of the sample, in UTF-8 or not.
  std::vector<std::string> values;
};

// A profile for each fuzzy column. A doubtful column is text. The sample's rows are distinct.
std::vector<ColumnProfile> DetectProfiles(std::span<const ColumnSample> samples);

// Whether a column holds a further part of the thing in the columns just before it.
bool Continues(std::span<const ColumnProfile> before, const ColumnProfile& column);

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_DETECT_H_
