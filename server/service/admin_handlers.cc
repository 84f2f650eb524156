#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "akin/v1/admin.grpc.pb.h"
#include "index/tune/tune.h"
#include "server/service/handlers.h"
#include "server/catalog/managed_index.h"
#include "server/service/api_service.h"
#include "server/service/replies.h"
#include "server/service/requests.h"
#include "server/grpc/adapters.h"

namespace akin {
namespace {

using grpc::ServerContext;

constexpr uint32_t kMaxPageSize = 100;

absl::Status Describe(IndexCatalog& catalog, Call& call, const std::string& name, auto& response) {
  AKIN_ASSIGN_OR_RETURN(*response.mutable_index(), catalog.Describe(name, call.WorkFor()));
  return absl::OkStatus();
}

absl::Status Handle(IndexCatalog& catalog, Call& call, const v1::GetIndexRequest& request,
                    v1::GetIndexResponse& response) {
  return Describe(catalog, call, request.name(), response);
}

absl::Status Handle(IndexCatalog& catalog, Call& call, const v1::ListIndexesRequest& request,
                    v1::ListIndexesResponse& response) {
  const uint32_t page_size =
      request.page_size() == 0 ? kMaxPageSize : std::min(request.page_size(), kMaxPageSize);
  for (const std::string& name : catalog.Names()) {
    if (name < request.page_token()) continue;
    if (std::cmp_equal(response.indexes_size(), page_size)) {
      response.set_next_page_token(name);
      break;
    }
    v1::Index& entry = *response.add_indexes();
    if (absl::StatusOr<v1::Index> index = catalog.Describe(name, call.WorkFor()); index.ok()) {
      entry = *std::move(index);
      entry.mutable_definition()->clear_synonyms();
    } else {
      entry.set_name(name);
      entry.set_problem(std::string(index.status().message()));
    }
  }
  return absl::OkStatus();
}

absl::Status Handle(IndexCatalog& catalog, Call& call, const v1::CompactIndexRequest& request,
                    v1::CompactIndexResponse& response) {
  AKIN_RETURN_IF_ERROR(catalog.store().Compact(request.name(), call.WorkFor()).status());
  return Describe(catalog, call, request.name(), response);
}

absl::Status Handle(IndexCatalog& catalog, Call& call, const v1::TuneIndexRequest& request,
                    v1::TuneIndexResponse& response) {
  if (request.keys_size() != request.inputs_size()) {
    return Invalid("keys: give one for each of the {} inputs, not {}.", request.inputs_size(),
                   request.keys_size());
  }
  const Work work = call.WorkFor();
  const auto fit = [&](const Index& index) -> absl::StatusOr<Calibration> {
    Rows inputs;
    AKIN_RETURN_IF_ERROR(RowIntake::ForLookups(index.definition()).Add(request.inputs(), inputs));
    const std::vector<std::string> keys(request.keys().begin(), request.keys().end());
    AKIN_ASSIGN_OR_RETURN(const Tuning tuning, Tune(index, inputs, keys, work));
    ToProto(tuning.before, *response.mutable_before());
    ToProto(tuning.after, *response.mutable_after());
    return tuning.calibration;
  };
  AKIN_RETURN_IF_ERROR(catalog.store().Calibrate(request.name(), fit, work).status());
  return Describe(catalog, call, request.name(), response);
}

absl::Status Handle(IndexCatalog& catalog, Call& call, const v1::VerifyIndexRequest& request,
                    v1::VerifyIndexResponse& response) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<std::string> repairs,
                        catalog.store().Verify(request.name(), call.WorkFor()));
  response.mutable_repairs()->Add(repairs.begin(), repairs.end());
  return Describe(catalog, call, request.name(), response);
}

absl::Status Handle(IndexCatalog& catalog, Call& call, const v1::DeleteIndexRequest& request,
                    v1::DeleteIndexResponse& response) {
  return catalog.Change(request.name(), [&](ManagedIndex& index) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const std::string notes, index.Drop(request.force(), call.WorkFor()));
    response.set_notes(std::string(absl::StripLeadingAsciiWhitespace(notes)));
    return absl::OkStatus();
  });
}

class AdminService final : public v1::AdminService::Service {
 public:
  explicit AdminService(Gate& gate) : gate_(gate) {}

  grpc::Status CreateIndex(
      ServerContext* context,
      Dialogue<v1::CreateIndexRequest, v1::CreateIndexResponse>* dialogue) override {
    return Serve(*context, *dialogue);
  }
  grpc::Status GetIndex(ServerContext* context, const v1::GetIndexRequest* request,
                        v1::GetIndexResponse* response) override {
    return Serve(*context, *request, *response);
  }
  grpc::Status ListIndexes(ServerContext* context, const v1::ListIndexesRequest* request,
                           v1::ListIndexesResponse* response) override {
    return Serve(*context, *request, *response);
  }
  grpc::Status ChangeRows(ServerContext* context, grpc::ServerReader<v1::ChangeRowsRequest>* reader,
                          v1::ChangeRowsResponse* response) override {
    return Serve(*context, *reader, *response);
  }
  grpc::Status SyncIndex(ServerContext* context,
                         Dialogue<v1::SyncIndexRequest, v1::SyncIndexResponse>* dialogue) override {
    return Serve(*context, *dialogue);
  }
  grpc::Status RebuildIndex(
      ServerContext* context,
      Dialogue<v1::RebuildIndexRequest, v1::RebuildIndexResponse>* dialogue) override {
    return Serve(*context, *dialogue);
  }
  grpc::Status CompactIndex(ServerContext* context, const v1::CompactIndexRequest* request,
                            v1::CompactIndexResponse* response) override {
    return Serve(*context, *request, *response);
  }
  grpc::Status TuneIndex(ServerContext* context, const v1::TuneIndexRequest* request,
                         v1::TuneIndexResponse* response) override {
    return Serve(*context, *request, *response);
  }
  grpc::Status VerifyIndex(ServerContext* context, const v1::VerifyIndexRequest* request,
                           v1::VerifyIndexResponse* response) override {
    return Serve(*context, *request, *response);
  }
  grpc::Status BackUpIndex(ServerContext* context, const v1::BackUpIndexRequest* request,
                           grpc::ServerWriter<v1::BackUpIndexResponse>* writer) override {
    return Serve(*context, *request, *writer);
  }
  grpc::Status RestoreIndex(ServerContext* context,
                            grpc::ServerReader<v1::RestoreIndexRequest>* reader,
                            v1::RestoreIndexResponse* response) override {
    return Serve(*context, *reader, *response);
  }
  grpc::Status DeleteIndex(ServerContext* context, const v1::DeleteIndexRequest* request,
                           v1::DeleteIndexResponse* response) override {
    return Serve(*context, *request, *response);
  }

 private:
  grpc::Status Serve(ServerContext& context, auto&... messages) const {
    return gate_.Serve(context, CallKind::kAdmin, [&](Call& call) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(IndexCatalog* const catalog, call.resources().RequireCatalog());
      absl::Status status = Handle(*catalog, call, messages...);
      // That code tells a client that the server is down, and here it is a database that is.
      return absl::IsUnavailable(status) ? absl::FailedPreconditionError(status.message()) : status;
    });
  }

  Gate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewAdminService(Gate& gate) {
  return std::make_unique<AdminService>(gate);
}

}  // namespace akin
