#include "table/open.h"

#include "absl/strings/match.h"
#include "base/status.h"
#include "table/csv.h"

namespace akin {
namespace {

char DelimiterOf(const std::string& path) {
  return absl::EndsWithIgnoreCase(path, ".tsv") ? '\t' : ',';
}

}  // namespace

absl::StatusOr<std::unique_ptr<TableReader>> OpenReader(const std::string& table) {
  return OpenCsvReader(table, DelimiterOf(table));
}

absl::StatusOr<std::unique_ptr<TableWriter>> OpenWriter(const std::string& table,
                                                        const std::vector<std::string>& header) {
  AKIN_ASSIGN_OR_RETURN(auto writer, OpenCsvWriter(table, DelimiterOf(table)));
  AKIN_RETURN_IF_ERROR(writer->Write(std::vector<std::string_view>(header.begin(), header.end())));
  return writer;
}

absl::StatusOr<Table> ReadTable(const std::string& table) {
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(table));
  Table whole{.header = reader->header()};
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool more, reader->Next());
    if (!more) return whole;
    whole.rows.emplace_back(reader->row().begin(), reader->row().end());
  }
}

}  // namespace akin
