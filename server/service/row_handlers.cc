#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/names.h"
#include "server/catalog/catalog.h"
#include "server/catalog/managed_index.h"
#include "server/service/handlers.h"
#include "server/service/progress_reporter.h"
#include "server/service/replies.h"

namespace akin {
namespace {

enum class OtherColumns : uint8_t { kRefused, kIgnored };

// The index's definition, but with a caller's header, spelled as the index spells it.
absl::StatusOr<Definition> InOrderOf(const google::protobuf::RepeatedPtrField<std::string>& header,
                                     Definition definition, OtherColumns others) {
  if (header.empty()) return definition;
  std::vector<std::string> given(header.begin(), header.end());
  for (const std::string& name : definition.header) {
    const std::optional<size_t> position = FindName(given, name);
    if (!position) {
      return Invalid("the rows have no column \"{}\". Give all of the index's columns: {}.", name,
                     absl::StrJoin(definition.header, ", "));
    }
    given[*position] = name;
  }
  for (const std::string& name : given) {
    if (others == OtherColumns::kRefused && std::ranges::count(definition.header, name) == 0) {
      return Invalid(
          "the index has no column \"{}\". Leave it out, or rebuild the index from a table that "
          "has it.",
          name);
    }
  }
  definition.header = std::move(given);
  return definition;
}

// Serves a call that starts, may send a table, receives the progress and gets one result. `act`
// gets the index, the start, a ManagedIndex::Upload and a TaskContext.
template <typename Request, typename Response>
absl::Status HandleBuild(Call& call, MessageStream<Request, Response>& stream,
                         const auto& sends_rows, const auto& act) {
  Request request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  // Rows that the start did not announce would otherwise be dropped in silence.
  if (!sends_rows(start) && (request.has_reference() || stream.Read(&request))) {
    return Invalid(
        "reference: `start` does not say that rows follow. Give no source, and set replace_rows in "
        "a rebuild or the header in a sync.");
  }
  const auto upload = [&](const Definition& definition) {
    return ReadWholeTable(stream, request, &Request::reference,
                          RowIntake::ForTable("reference", definition, {}));
  };
  ProgressReporter reporter(call.WorkFor(), [&](const v1::Progress& progress) {
    Response response;
    *response.mutable_progress() = progress;
    stream.Write(response);
  });
  Response response;
  AKIN_RETURN_IF_ERROR(
      call.catalog().Change(start.name(), [&](ManagedIndex& index) -> absl::Status {
        AKIN_ASSIGN_OR_RETURN(const ChangeResult result,
                              act(index, start, upload, reporter.task()));
        *response.mutable_index() = index.Describe(result.applied.manifest);
        response.set_notes(std::string(absl::StripLeadingAsciiWhitespace(result.notes)));
        if constexpr (requires { response.difference(); }) {
          ToProto(result.applied, *response.mutable_difference());
        }
        return absl::OkStatus();
      }));
  stream.Write(response);
  return absl::OkStatus();
}

}  // namespace

absl::Status Handle(Call& call,
                    MessageStream<v1::CreateIndexRequest, v1::CreateIndexResponse>& stream) {
  return HandleBuild(
      call, stream, [](const auto& start) { return !start.has_source(); },
      [](ManagedIndex& index, const auto& start, ManagedIndex::Upload upload,
         const TaskContext& task) { return index.Create(start, upload, task); });
}

absl::Status Handle(Call& call,
                    MessageStream<v1::RebuildIndexRequest, v1::RebuildIndexResponse>& stream) {
  return HandleBuild(
      call, stream, [](const auto& start) { return start.replace_rows(); },
      [](ManagedIndex& index, const auto& start, ManagedIndex::Upload upload,
         const TaskContext& task) { return index.Rebuild(start, upload, task); });
}

absl::Status Handle(Call& call,
                    MessageStream<v1::SyncIndexRequest, v1::SyncIndexResponse>& stream) {
  const auto sync = [&](ManagedIndex& index, const v1::SyncIndexRequest::Start& start,
                        ManagedIndex::Upload upload,
                        const TaskContext& task) -> absl::StatusOr<ChangeResult> {
    if (start.header().empty()) return index.Sync(start, task);
    if (start.has_source()) return Invalid("send rows or give a source, but not both.");
    AKIN_ASSIGN_OR_RETURN(const Definition stored, index.DefinitionToChange());
    AKIN_ASSIGN_OR_RETURN(const Definition sent,
                          InOrderOf(start.header(), stored, OtherColumns::kIgnored));
    Batch batch{.header = sent.header, .whole_table = true, .force = start.force()};
    AKIN_ASSIGN_OR_RETURN(batch.upserts, upload(sent));
    task.Begin(v1::Progress::STAGE_COMPARING);
    return index.Change(batch, task.work);
  };
  return HandleBuild(call, stream, [](const auto& start) { return !start.header().empty(); }, sync);
}

absl::Status Handle(Call& call,
                    MessageStream<v1::ChangeRowsRequest, v1::ChangeRowsResponse>& stream) {
  v1::ChangeRowsRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  return call.catalog().Change(start.name(), [&](ManagedIndex& index) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const Definition stored, index.DefinitionToChange());
    AKIN_ASSIGN_OR_RETURN(const Definition sent,
                          InOrderOf(start.header(), stored, OtherColumns::kRefused));
    Batch batch{.header = sent.header};
    RowIntake intake = RowIntake::ForTable("reference", sent, {});
    const auto take = [&](const v1::ChangeRowsRequest& part) {
      batch.removals.insert(batch.removals.end(), part.removals().begin(), part.removals().end());
      return intake.Add(part.upserts().rows(), batch.upserts);
    };
    AKIN_RETURN_IF_ERROR(ReadBatches(stream, request, &v1::ChangeRowsRequest::upserts, take));
    AKIN_ASSIGN_OR_RETURN(const ChangeResult result, index.Change(batch, call.WorkFor()));
    v1::ChangeRowsResponse response;
    *response.mutable_index() = index.Describe(result.applied.manifest);
    ToProto(result.applied, *response.mutable_difference());
    stream.Write(response);
    return absl::OkStatus();
  });
}

}  // namespace akin
