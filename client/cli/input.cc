#include "client/cli/input.h"

#include <charconv>

#include "base/status.h"

namespace akin::cli {
namespace {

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

}  // namespace

RowSource RowsOf(TableReader& table) {
  return [&table]() -> absl::StatusOr<Cells> {
    AKIN_ASSIGN_OR_RETURN(const bool more, table.Next());
    return more ? table.row() : Cells();
  };
}

absl::Status ForEachRow(TableReader& table, const std::function<absl::Status(Cells)>& visit) {
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool more, table.Next());
    if (!more) return absl::OkStatus();
    AKIN_RETURN_IF_ERROR(visit(table.row()));
  }
}

absl::StatusOr<std::vector<size_t>> FindAll(const TableReader& table,
                                            const std::vector<std::string>& columns) {
  std::vector<size_t> positions;
  for (const std::string& column : columns) {
    AKIN_ASSIGN_OR_RETURN(positions.emplace_back(), table.Find(column));
  }
  return positions;
}

absl::Status Locate(const absl::Status& status, const TableReader* input,
                    const TableReader* reference) {
  std::string message(status.message());
  if (input != nullptr) ReplaceRowNumbers(message, "input row ", *input);
  if (reference != nullptr) ReplaceRowNumbers(message, "reference row ", *reference);
  return {status.code(), message};
}

}  // namespace akin::cli
