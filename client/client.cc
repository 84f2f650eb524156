#include "client/client.h"

#include <chrono>
#include <thread>

#include "akin/v1/matching.grpc.pb.h"
#include "base/status.h"
#include "client/calls.h"
#include "client/row_buffer.h"
#include "grpcpp/create_channel.h"

namespace akin {
namespace {

using LookupStream = grpc::ClientReaderWriter<v1::StreamLookupRequest, v1::StreamLookupResponse>;
using GroupStream = grpc::ClientReaderWriter<v1::GroupRequest, v1::GroupResponse>;

absl::Status Mismatch() {
  return absl::InternalError("the service's results do not match the rows that were sent.");
}

absl::Status SendInputs(LookupStream& stream, const RowSource& inputs,
                        std::span<const size_t> positions, BatchQueue& sent) {
  v1::StreamLookupRequest request;
  v1::RowBatch& batch = *request.mutable_inputs();
  while (!batch.last()) {
    batch.Clear();
    RowBuffer kept;
    while (kept.bytes() < kBatchBytes) {
      AKIN_ASSIGN_OR_RETURN(const Cells cells, inputs());
      batch.set_last(cells.empty());
      if (cells.empty()) break;
      kept.Add(cells);
      v1::Row& row = *batch.add_rows();
      for (const size_t position : positions) {
        if (position >= cells.size()) return Invalid("an input has no cell {}.", position);
        row.add_values()->assign(cells[position]);
      }
    }
    if (kept.size() > 0 && !sent.Push(std::move(kept))) break;
    if (!stream.Write(request)) break;
  }
  return absl::OkStatus();
}

absl::Status ReceiveAnswers(LookupStream& stream, const LookupPlan& plan, BatchQueue& sent) {
  v1::StreamLookupResponse response;
  RowBuffer batch;
  size_t next = 0;
  std::vector<std::string_view> input;
  while (stream.Read(&response)) {
    for (const v1::Answer& answer : response.answers()) {
      if (next == batch.size()) {
        std::optional<RowBuffer> following = sent.Pop();
        if (!following) return Mismatch();
        batch = *std::move(following);
        next = 0;
      }
      batch.Get(next++, input);
      AKIN_RETURN_IF_ERROR(plan.sink(input, answer));
    }
  }
  return absl::OkStatus();
}

absl::Status RunLookup(grpc::ClientContext& call, LookupStream& stream, const BulkLookup& lookup) {
  SendStart<v1::StreamLookupRequest>(stream, lookup.start);
  v1::StreamLookupResponse description;
  if (!stream.Read(&description)) return absl::OkStatus();
  AKIN_ASSIGN_OR_RETURN(const LookupPlan plan, lookup.plan(description.definition()));
  if (lookup.start.has_definition()) {
    AKIN_RETURN_IF_ERROR(
        SendTable(stream, &v1::StreamLookupRequest::mutable_reference, lookup.reference));
  }

  // A side that fails cancels the call, which wakes the other.
  BatchQueue sent;
  absl::Status sending;
  std::jthread sender([&] {
    sending = SendInputs(stream, lookup.inputs, plan.positions, sent);
    if (!sending.ok()) call.TryCancel();
  });
  const absl::Status receiving = ReceiveAnswers(stream, plan, sent);
  if (!receiving.ok()) call.TryCancel();
  sent.Close();
  sender.join();
  return sending.ok() ? receiving : sending;
}

absl::Status RunGroup(GroupStream& stream, const v1::GroupRequest::Start& start,
                      const RowSource& rows, const GroupSinks& sinks) {
  const bool gets_members = !start.options().merge() || start.with_members();
  RowBuffer kept;
  const RowSource keeping = [&] {
    absl::StatusOr<Cells> cells = rows();
    if (cells.ok() && !cells->empty() && gets_members) kept.Add(*cells);
    return cells;
  };
  SendStart<v1::GroupRequest>(stream, start);
  AKIN_RETURN_IF_ERROR(SendTable(stream, &v1::GroupRequest::mutable_inputs, keeping));

  const auto is_row = [&](uint32_t key) { return key >= 1 && key <= kept.size(); };
  v1::GroupResponse response;
  std::vector<std::string_view> row;
  std::vector<std::string_view> canonical;
  while (stream.Read(&response)) {
    for (const v1::Member& member : response.members()) {
      if (!is_row(member.key_in()) || !is_row(member.key_out())) return Mismatch();
      kept.Get(member.key_in() - 1, row);
      kept.Get(member.key_out() - 1, canonical);
      AKIN_RETURN_IF_ERROR(sinks.member(row, canonical, member));
    }
    for (const v1::MergedGroup& group : response.groups()) AKIN_RETURN_IF_ERROR(sinks.group(group));
    for (const uint32_t groups : response.trial_groups()) sinks.trial(groups);
  }
  return absl::OkStatus();
}

}  // namespace

struct Client::Stub {
  v1::MatchingService::Stub calls;
};

Client Client::Connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // One answer is never split, however large.
  // On a busy machine, gRPC's first attempt can fail although the server listens, and a call that
  // is made meanwhile fails with it. So there is time for a few more before any call.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  const auto channel =
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  channel->WaitForConnected(std::chrono::system_clock::now() + std::chrono::seconds(1));
  return Client(channel);
}

Client::Client(const std::shared_ptr<grpc::Channel>& channel)
    : stub_(new Stub{{channel}}), admin_(channel) {}

absl::StatusOr<v1::LookupResponse> Client::Lookup(const v1::LookupRequest& request) const {
  return Call(stub_->calls, &v1::MatchingService::Stub::Lookup, request);
}

absl::Status Client::Lookup(const BulkLookup& lookup) const {
  grpc::ClientContext call;
  const auto stream = stub_->calls.StreamLookup(&call);
  return Finish(call, *stream, RunLookup(call, *stream, lookup));
}

absl::Status Client::Group(const v1::GroupRequest::Start& start, const RowSource& rows,
                           const GroupSinks& sinks) const {
  grpc::ClientContext call;
  const auto stream = stub_->calls.Group(&call);
  return Finish(call, *stream, RunGroup(*stream, start, rows, sinks));
}

}  // namespace akin
