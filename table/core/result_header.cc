#include "table/core/result_header.h"

#include <algorithm>
#include <array>

#include "base/names.h"

namespace akin {
namespace {

// A person fills it in, so running akin again would not bring its values back.
constexpr std::string_view kDecisionName = "_Decision";

}  // namespace

bool IsResultHeader(const std::vector<std::string>& header) {
  if (header.empty() || FindName(header, kDecisionName)) return false;
  const bool merged_groups = header.size() > 1 && header[0] == "_key_out" && header[1] == "_size";
  return merged_groups ||
         std::ranges::any_of(
             std::array{"_Similarity", "_Confidence", "_Verdict", "_Rest_", "_Detail_"},
             [&](const char* start) { return header.back().starts_with(start); });
}

std::string_view ChoicesOf(std::string_view column) {
  return column == kDecisionName ? "same,different,forget" : "";
}

}  // namespace akin
