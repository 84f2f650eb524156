#include <algorithm>
#include <optional>

#include "akin/v1/admin.grpc.pb.h"
#include "index/tune.h"
#include "server/replies.h"
#include "server/requests.h"
#include "server/services.h"

namespace akin {
namespace {

using grpc::ServerContext;
using CreateStream = grpc::ServerReaderWriter<v1::CreateIndexResponse, v1::CreateIndexRequest>;
using RebuildStream = grpc::ServerReaderWriter<v1::RebuildIndexResponse, v1::RebuildIndexRequest>;

constexpr uint32_t kMaxPageSize = 100;

absl::Status Handle(Store& store, const Work& work, CreateStream& stream,
                    v1::CreateIndexResponse& response) {
  v1::CreateIndexRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  AKIN_ASSIGN_OR_RETURN(const Definition definition, FromProto(start.definition()));
  AKIN_RETURN_IF_ERROR(store.CanCreate(start.name(), definition));
  AKIN_ASSIGN_OR_RETURN(Rows rows,
                        ReadWholeTable(stream, request, &v1::CreateIndexRequest::reference,
                                       RowIntake::ForTable("reference", definition)));
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest,
                        store.Create(start.name(), definition, std::move(rows), work));
  ToProto(start.name(), manifest, *response.mutable_index());
  return absl::OkStatus();
}

absl::Status Handle(Store& store, const Work& /*work*/, const v1::GetIndexRequest& request,
                    v1::GetIndexResponse& response) {
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, store.Describe(request.name()));
  ToProto(request.name(), manifest, *response.mutable_index());
  return absl::OkStatus();
}

absl::Status Handle(Store& store, const Work& /*work*/, const v1::ListIndexesRequest& request,
                    v1::ListIndexesResponse& response) {
  const uint32_t page_size =
      request.page_size() == 0 ? kMaxPageSize : std::min(request.page_size(), kMaxPageSize);
  for (const std::string& name : store.Names()) {
    if (name < request.page_token()) continue;
    if (std::cmp_equal(response.indexes_size(), page_size)) {
      response.set_next_page_token(name);
      break;
    }
    v1::Index& index = *response.add_indexes();
    if (const absl::StatusOr<Manifest> manifest = store.Describe(name); manifest.ok()) {
      ToProto(name, *manifest, index);
      index.mutable_definition()->clear_synonyms();
    } else {
      index.set_name(name);
      index.set_problem(std::string(manifest.status().message()));
    }
  }
  return absl::OkStatus();
}

absl::Status Handle(Store& store, const Work& work, RebuildStream& stream,
                    v1::RebuildIndexResponse& response) {
  v1::RebuildIndexRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  AKIN_ASSIGN_OR_RETURN(Manifest manifest, store.Describe(start.name()));
  if (start.has_definition()) {
    AKIN_ASSIGN_OR_RETURN(manifest.definition, FromProto(start.definition()));
  }
  std::optional<Rows> rows;
  if (start.replace_rows()) {
    AKIN_ASSIGN_OR_RETURN(rows,
                          ReadWholeTable(stream, request, &v1::RebuildIndexRequest::reference,
                                         RowIntake::ForTable("reference", manifest.definition)));
    if (rows->empty() && !start.force()) {
      return absl::FailedPreconditionError(
          "the new reference table has no rows. To empty the index all the same, set force.");
    }
  } else if (request.has_reference() || stream.Read(&request)) {
    return Invalid("reference: set replace_rows to send new rows.");
  }
  AKIN_ASSIGN_OR_RETURN(manifest,
                        store.Rebuild(start.name(), manifest.definition, std::move(rows), work));
  ToProto(start.name(), manifest, *response.mutable_index());
  return absl::OkStatus();
}

absl::Status Handle(Store& store, const Work& work, const v1::TuneIndexRequest& request,
                    v1::TuneIndexResponse& response) {
  if (request.keys_size() != request.inputs_size()) {
    return Invalid("keys: give one for each of the {} inputs, not {}.", request.inputs_size(),
                   request.keys_size());
  }
  const auto fit = [&](const Index& index) -> absl::StatusOr<Calibration> {
    Rows inputs;
    AKIN_RETURN_IF_ERROR(RowIntake::ForLookups(index.definition()).Add(request.inputs(), inputs));
    const std::vector<std::string> keys(request.keys().begin(), request.keys().end());
    AKIN_ASSIGN_OR_RETURN(const Tuning tuning, Tune(index, inputs, keys, work));
    ToProto(tuning.before, *response.mutable_before());
    ToProto(tuning.after, *response.mutable_after());
    return tuning.calibration;
  };
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, store.Calibrate(request.name(), fit, work));
  ToProto(request.name(), manifest, *response.mutable_index());
  return absl::OkStatus();
}

absl::Status Handle(Store& store, const Work& /*work*/, const v1::DeleteIndexRequest& request,
                    v1::DeleteIndexResponse& /*response*/) {
  return store.Drop(request.name());
}

class AdminService final : public v1::AdminService::Service {
 public:
  explicit AdminService(Gate& gate) : gate_(gate) {}

  grpc::Status CreateIndex(ServerContext* call, CreateStream* stream) override {
    v1::CreateIndexResponse response;
    const grpc::Status status = Serve(*call, *stream, response);
    if (status.ok()) stream->Write(response);
    return status;
  }
  grpc::Status GetIndex(ServerContext* call, const v1::GetIndexRequest* request,
                        v1::GetIndexResponse* response) override {
    return Serve(*call, *request, *response);
  }
  grpc::Status ListIndexes(ServerContext* call, const v1::ListIndexesRequest* request,
                           v1::ListIndexesResponse* response) override {
    return Serve(*call, *request, *response);
  }
  grpc::Status RebuildIndex(ServerContext* call, RebuildStream* stream) override {
    v1::RebuildIndexResponse response;
    const grpc::Status status = Serve(*call, *stream, response);
    if (status.ok()) stream->Write(response);
    return status;
  }
  grpc::Status TuneIndex(ServerContext* call, const v1::TuneIndexRequest* request,
                         v1::TuneIndexResponse* response) override {
    return Serve(*call, *request, *response);
  }
  grpc::Status DeleteIndex(ServerContext* call, const v1::DeleteIndexRequest* request,
                           v1::DeleteIndexResponse* response) override {
    return Serve(*call, *request, *response);
  }

 private:
  grpc::Status Serve(ServerContext& context, auto& request, auto& response) const {
    return gate_.Serve(context, Lane::kAdmin, [&](Call& call) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(Store* const store, call.resources().RequireStore());
      return Handle(*store, call.WorkFor(), request, response);
    });
  }

  Gate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewAdminService(Gate& gate) {
  return std::make_unique<AdminService>(gate);
}

}  // namespace akin
