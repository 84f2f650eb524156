#include "table/core/table.h"

#include <charconv>
#include <memory>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"

namespace akin {

absl::StatusOr<size_t> TableReader::Find(std::string_view column) const {
  if (const std::optional<size_t> position = FindName(header(), column)) return *position;
  const std::string suggestion = Suggestion(header(), column);
  return Invalid("{} has no column \"{}\".{} Its columns are: {}.{}", name(), column, suggestion,
                 absl::StrJoin(header(), ", "), suggestion.empty() ? origin_.advice : "");
}

absl::Status ForEachRow(
    TableReader& table,
    const std::function<absl::Status(std::span<const std::string_view>)>& visit) {
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool more, table.Next());
    if (!more) return absl::OkStatus();
    AKIN_RETURN_IF_ERROR(visit(table.row()));
  }
}

void ReplaceRowNumbers(std::string& message, std::string_view lead, const TableReader& table) {
  for (size_t at = message.find(lead); at != std::string::npos; at = message.find(lead, at + 1)) {
    uint64_t row = 0;
    const char* start = message.data() + at;
    const auto [end, error] =
        std::from_chars(start + lead.size(), std::to_address(message.end()), row);
    if (error != std::errc()) continue;
    const std::string place = table.Place(row);
    message.replace(at, end - start, place);
    at += place.size() - 1;
  }
}

}  // namespace akin
