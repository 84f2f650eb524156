#include "cleanse/workspace/uploaded_table.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "cleanse/run/kinds.h"
#include "table/xlsx/xlsx.h"

namespace akin::workspace {
namespace {

constexpr size_t kPreviewRows = 50;
constexpr size_t kPreviewBytes = 1 << 20;
// Of the cells. A workbook or a compressed file can hold far more than its size.
constexpr uint64_t kMostTableBytes = uint64_t{1} << 30;
constexpr uint64_t kRowsBetweenPolls = 16'384;
constexpr size_t kKindSampleRows = 2000;

absl::StatusOr<std::unique_ptr<TableReader>> OpenUploaded(const UploadedTable& table,
                                                          cleanse::Session& session) {
  Arguments arguments(session, table.saved_as);
  const cleanse::TableFlags flags(arguments);
  AKIN_RETURN_IF_ERROR(arguments.Check());
  return flags.Open(table.path);
}

}  // namespace

std::string UploadedTable::UsersName() const {
  return AsPath(file->name()) + (sheet.empty() ? "" : "#" + sheet);
}

Options UploadedTable::SavedAs(const std::string& role) const {
  Options options = saved_as;
  for (Option& option : options) option.flag.insert(2, role + "-");
  return options;
}

absl::StatusOr<Preview> PreviewOf(const UploadedTable& table,
                                  const std::function<bool()>& cancelled) {
  cleanse::Session session;
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenUploaded(table, session));
  Preview preview{.header = reader->header()};
  uint64_t bytes = 0;
  AKIN_RETURN_IF_ERROR(ForEachRow(*reader, [&](Cells row) {
    Rows& shown = preview.first_rows;
    if (shown.size() < kPreviewRows && shown.bytes().size() < kPreviewBytes) shown.Add(row);
    if (++preview.row_count % kRowsBetweenPolls == 0 && cancelled()) return absl::CancelledError();
    for (const std::string_view cell : row) bytes += cell.size() + 1;
    if (preview.row_count < kMaxSheetRows && bytes <= kMostTableBytes) return absl::OkStatus();
    return Invalid(
        "{} is too large for the console, which takes {} rows and {} GiB of text. Use the akin "
        "command.",
        reader->name(), cleanse::Number(kMaxSheetRows - 1), kMostTableBytes >> 30);
  }));
  preview.notes = table.file->Rename(std::string(absl::StripAsciiWhitespace(session.notes)));
  return preview;
}

absl::StatusOr<std::vector<std::string>> DetectKinds(const Client& client,
                                                     const UploadedTable& table,
                                                     const std::vector<std::string>& columns) {
  cleanse::Session session;
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenUploaded(table, session));
  BulkLookup lookup;
  v1::Definition& definition = *lookup.start.mutable_definition();
  definition.mutable_header()->Assign(reader->header().begin(), reader->header().end());
  for (const std::string& name : columns) definition.add_columns()->set_name(name);
  lookup.reference = [rows = cleanse::RowsOf(*reader, session.progress),
                      count = size_t{0}]() mutable -> absl::StatusOr<Cells> {
    return count++ < kKindSampleRows ? rows() : Cells();
  };
  // The kinds come with the first answer, so there is one blank input.
  const std::string_view blank = "";
  lookup.inputs = [&blank, cells = size_t{1}]() mutable {
    return Cells(&blank, std::exchange(cells, 0));
  };
  std::vector<std::string> kinds;
  lookup.plan = [&](const v1::Definition& /*index*/) {
    return LookupPlan{.positions = std::vector<size_t>(columns.size(), 0),
                      .sink = [](Cells, const v1::Answer&) { return absl::OkStatus(); },
                      .kinds =
                          [&](const cleanse::Kinds& detected) {
                            for (const int kind : detected)
                              kinds.push_back(cleanse::KindText(kind));
                            return absl::OkStatus();
                          }};
  };
  AKIN_RETURN_IF_ERROR(cleanse::Locate(client.Lookup(lookup), nullptr, reader.get()));
  return kinds;
}

}  // namespace akin::workspace
