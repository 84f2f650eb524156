#include "server/http/api/methods.h"

#include <optional>
#include <string>
#include <vector>

#include "server/catalog/catalog.h"
#include "server/http/api/named_index.h"
#include "server/http/json/message_reader.h"

namespace akin::http {
namespace {

using Header = google::protobuf::RepeatedPtrField<std::string>;

// Far more than any unary call takes, so the service refuses a list that was cut off here.
constexpr int kMaxRowsHeld = 1'000'000;

absl::Status ReadAllInputs(ApiCall& call, const ColumnNames& names,
                           google::protobuf::RepeatedPtrField<v1::Row>& rows) {
  RowBinder binder = RowBinder::ForInputs(names);
  for (bool last = false; !last && rows.size() < kMaxRowsHeld;) {
    AKIN_ASSIGN_OR_RETURN(last, call.ReadRows("input", binder, rows));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> ReadBatch(ApiCall& call, std::string_view role, RowBinder& binder,
                               v1::RowBatch& batch) {
  AKIN_ASSIGN_OR_RETURN(const bool last, call.ReadRows(role, binder, *batch.mutable_rows()));
  batch.set_last(last);
  return last;
}

// Sends `first`, and then the body's rows in the batches that `batch` gives.
template <typename Response, typename Request>
absl::Status ForwardTable(ApiCall& call, const Request& first, const Header& header,
                          std::string_view role, v1::RowBatch* (Request::*batch)()) {
  RowBinder binder = RowBinder::ForTable({header.begin(), header.end()});
  return call.ForwardStream<Response>(
      first, [&](Request& next) { return ReadBatch(call, role, binder, *(next.*batch)()); });
}

// A header that was not given is that of the first row.
absl::Status DefaultToFirstRow(ApiCall& call, std::string_view role, Header& header) {
  if (!header.empty()) return absl::OkStatus();
  AKIN_ASSIGN_OR_RETURN(const std::vector<std::string> names, call.FirstRowNames(role));
  header.Add(names.begin(), names.end());
  return absl::OkStatus();
}

// It does not load the index, which may be in need of the rebuild.
absl::Status DefaultToStored(ApiCall& call, const std::string& name, Header& header) {
  if (!header.empty()) return absl::OkStatus();
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, call.call().catalog().store().Describe(name));
  header.Add(manifest.definition.header.begin(), manifest.definition.header.end());
  return absl::OkStatus();
}

absl::Status RequireRows(ApiCall& call) {
  if (call.body().has_list()) return absl::OkStatus();
  return Invalid(R"(rows: give a list of objects, as in {{"rows": [{{"name": "heron"}}]}}.)");
}

}  // namespace

absl::Status ServeLookup(ApiCall& call) {
  v1::LookupRequest request;
  AKIN_RETURN_IF_ERROR(call.ReadFields(request));
  AKIN_RETURN_IF_ERROR(RequireRows(call));
  AKIN_ASSIGN_OR_RETURN(const NamedIndex index, NamedIndex::Open(call.call(), request.index()));
  AKIN_RETURN_IF_ERROR(ReadAllInputs(call, index.names, *request.mutable_rows()));
  AKIN_ASSIGN_OR_RETURN(const v1::LookupResponse response, index.Lookup(call.call(), request));
  call.names() = index.names;
  return call.Reply(response);
}

absl::Status ServeStreamLookup(ApiCall& call) {
  v1::StreamLookupRequest first;
  AKIN_RETURN_IF_ERROR(call.ReadFields(*first.mutable_start()));
  std::optional<RowBinder> binder;
  return call.ForwardStream<v1::StreamLookupResponse>(first, [&](v1::StreamLookupRequest& next) {
    // By now, the first reply has described the version that answers.
    if (!binder) binder = RowBinder::ForInputs(call.names());
    return ReadBatch(call, "input", *binder, *next.mutable_inputs());
  });
}

absl::Status ServeGroup(ApiCall& call) {
  v1::GroupRequest first;
  v1::GroupRequest::Start& start = *first.mutable_start();
  AKIN_RETURN_IF_ERROR(call.ReadFields(start));
  AKIN_RETURN_IF_ERROR(RequireRows(call));
  Header& header = *start.mutable_definition()->mutable_header();
  AKIN_RETURN_IF_ERROR(DefaultToFirstRow(call, "input", header));
  if (header.empty()) return Invalid("rows: give at least one, or give definition.header.");
  call.names() = ColumnNames::Of(start.definition());
  if (!start.index().empty()) {
    AKIN_ASSIGN_OR_RETURN(const NamedIndex index, NamedIndex::Open(call.call(), start.index()));
    for (const std::string& name : index.names.fuzzy) {
      const auto renamed = start.input_columns().find(name);
      call.names().fuzzy.push_back(renamed == start.input_columns().end() ? name : renamed->second);
    }
  }
  return ForwardTable<v1::GroupResponse>(call, first, header, "input",
                                         &v1::GroupRequest::mutable_inputs);
}

absl::Status ServeCreate(ApiCall& call) {
  v1::CreateIndexRequest first;
  v1::CreateIndexRequest::Start& start = *first.mutable_start();
  AKIN_RETURN_IF_ERROR(call.ReadFields(start));
  if (start.has_source() && !call.body().has_list()) {
    return call.ForwardStream<v1::CreateIndexResponse>(first);
  }
  Header& header = *start.mutable_definition()->mutable_header();
  AKIN_RETURN_IF_ERROR(DefaultToFirstRow(call, "reference", header));
  if (header.empty()) return Invalid("give rows, a source, or definition.header.");
  return ForwardTable<v1::CreateIndexResponse>(call, first, header, "reference",
                                               &v1::CreateIndexRequest::mutable_reference);
}

absl::Status ServeChange(ApiCall& call) {
  v1::ChangeRowsRequest first;
  AKIN_RETURN_IF_ERROR(call.OpenBody());
  if (std::optional<JsonValue> removals = call.body().fields().Take("removals")) {
    JsonValue fields{.type = JsonValue::Type::kObject};
    fields.items.push_back(*std::move(removals));
    AKIN_RETURN_IF_ERROR(ReadMessage(fields, first));
  }
  AKIN_RETURN_IF_ERROR(call.ReadFields(*first.mutable_start()));
  Header& header = *first.mutable_start()->mutable_header();
  AKIN_RETURN_IF_ERROR(DefaultToFirstRow(call, "reference", header));
  return ForwardTable<v1::ChangeRowsResponse>(call, first, header, "reference",
                                              &v1::ChangeRowsRequest::mutable_upserts);
}

absl::Status ServeSync(ApiCall& call) {
  v1::SyncIndexRequest first;
  AKIN_RETURN_IF_ERROR(call.ReadFields(*first.mutable_start()));
  Header& header = *first.mutable_start()->mutable_header();
  if (header.empty() && !call.body().has_list()) {
    return call.ForwardStream<v1::SyncIndexResponse>(first);
  }
  AKIN_RETURN_IF_ERROR(RequireRows(call));
  AKIN_RETURN_IF_ERROR(DefaultToFirstRow(call, "reference", header));
  AKIN_RETURN_IF_ERROR(DefaultToStored(call, first.start().name(), header));
  return ForwardTable<v1::SyncIndexResponse>(call, first, header, "reference",
                                             &v1::SyncIndexRequest::mutable_reference);
}

absl::Status ServeRebuild(ApiCall& call) {
  v1::RebuildIndexRequest first;
  v1::RebuildIndexRequest::Start& start = *first.mutable_start();
  AKIN_RETURN_IF_ERROR(call.ReadFields(start));
  if (start.replace_rows()) AKIN_RETURN_IF_ERROR(RequireRows(call));
  start.set_replace_rows(call.body().has_list());
  Header unchanged;
  Header& header =
      start.has_definition() ? *start.mutable_definition()->mutable_header() : unchanged;
  if (start.has_definition()) AKIN_RETURN_IF_ERROR(DefaultToFirstRow(call, "reference", header));
  if (!start.from_source() && !start.has_source()) {
    AKIN_RETURN_IF_ERROR(DefaultToStored(call, start.name(), header));
  }
  if (!start.replace_rows()) return call.ForwardStream<v1::RebuildIndexResponse>(first);
  return ForwardTable<v1::RebuildIndexResponse>(call, first, header, "reference",
                                                &v1::RebuildIndexRequest::mutable_reference);
}

absl::Status ServeTune(ApiCall& call) {
  v1::TuneIndexRequest request;
  AKIN_RETURN_IF_ERROR(call.ReadFields(request));
  AKIN_ASSIGN_OR_RETURN(const NamedIndex index, NamedIndex::Open(call.call(), request.name()));
  AKIN_RETURN_IF_ERROR(ReadAllInputs(call, index.names, *request.mutable_inputs()));
  return call.Forward<v1::TuneIndexResponse>(request);
}

absl::Status ServeRestore(ApiCall& call) {
  v1::RestoreIndexRequest first;
  AKIN_RETURN_IF_ERROR(call.ReadFields(*first.mutable_start()));
  return call.ForwardStream<v1::RestoreIndexResponse>(
      first, [&](v1::RestoreIndexRequest& next) -> absl::StatusOr<bool> {
        AKIN_ASSIGN_OR_RETURN(*next.mutable_data(), ReadPart(call.call(), call.exchange()));
        return next.data().empty();
      });
}

absl::Status ServeDecide(ApiCall& call) {
  v1::DecideRequest first;
  AKIN_RETURN_IF_ERROR(call.ReadFields(*first.mutable_start()));
  if (!call.body().has_list()) return Invalid("decisions: give a list of them.");
  AKIN_ASSIGN_OR_RETURN(const NamedIndex index,
                        NamedIndex::Open(call.call(), first.start().name()));
  RowBinder inputs = RowBinder::ForInputs(index.names);
  return call.ForwardStream<v1::DecideResponse>(first, [&](v1::DecideRequest& next) {
    absl::StatusOr<bool> last = call.ReadItems("input", [&](const JsonValue& decision) {
      return ReadMessage(decision, *next.add_decisions(), &inputs);
    });
    next.set_last(last.value_or(false));
    return last;
  });
}

}  // namespace akin::http
