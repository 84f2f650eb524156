#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "base/status.h"
#include "client/calls.h"
#include "client/resume.h"

namespace akin {
namespace {

using Stream = grpc::ClientReaderWriter<v1::StreamLookupRequest, v1::StreamLookupResponse>;

constexpr size_t kBatchesInFlight = 6;

// One bulk lookup, over as many streams as it takes. An input stays in the window until the sink
// has had its answer, and a new stream begins with what is there.
//
// With `one_to_one`, each answer depends on all of the inputs. So the window has no bound, and a
// new stream sends the answered inputs again too, and passes over their answers.
class Run {
 public:
  Run(const Route& route, const BulkLookup& lookup)
      : route_(route),
        lookup_(lookup),
        reference_(lookup.reference, route.resumes()),
        window_(one_to_one() ? SIZE_MAX : kBatchesInFlight) {}

  Attempt Try(grpc::ClientContext& call) {
    const auto stream = route_.stub.StreamLookup(&call);
    absl::Status ours = Converse(call, *stream);
    if (!ours.ok()) call.TryCancel();
    const absl::Status theirs = FromGrpc(stream->Finish());
    if (theirs.ok() && (!exhausted_ || window_.Front() != nullptr)) ours.Update(Mismatch());
    return {ours, theirs, delivered_};
  }

 private:
  bool one_to_one() const { return lookup_.start.options().one_to_one(); }

  absl::Status Converse(grpc::ClientContext& call, Stream& stream) {
    SendStart<v1::StreamLookupRequest>(stream, lookup_.start);
    v1::StreamLookupResponse description;
    if (!stream.Read(&description)) return absl::OkStatus();
    AKIN_RETURN_IF_ERROR(Plan(description.definition()));
    if (one_to_one()) AKIN_RETURN_IF_ERROR(Rewind(description.version()));
    if (lookup_.start.has_definition()) {
      AKIN_RETURN_IF_ERROR(SendTable(stream, &v1::StreamLookupRequest::mutable_reference,
                                     reference_.FromTheStart()));
      if (lookup_.start.options().detail() && !stream.Read(&description)) return absl::OkStatus();
    }
    AKIN_RETURN_IF_ERROR(TellKinds(description));

    // A side that fails cancels the call, which wakes the other.
    absl::Status sending;
    std::jthread sender([&, unanswered = window_.Open(), answered = answered_] {
      sending = Send(stream, unanswered, answered);
      if (!sending.ok()) call.TryCancel();
    });
    const absl::Status receiving = Receive(stream);
    if (!receiving.ok()) call.TryCancel();
    window_.Close();
    sender.join();
    return sending.ok() ? receiving : sending;
  }

  absl::Status Plan(const v1::Definition& index) {
    if (!plan_) {
      definition_ = index.SerializeAsString();
      AKIN_ASSIGN_OR_RETURN(plan_, lookup_.plan(index));
    }
    if (index.SerializeAsString() == definition_) return absl::OkStatus();
    return absl::FailedPreconditionError(
        "the lookup lost its server, and where it resumed, the index has other columns or options. "
        "Give every replica the same definition, and run it again.");
  }

  // Another version could assign the rows otherwise, and so give one of them a second time.
  absl::Status Rewind(uint64_t version) {
    if (std::exchange(version_, version) != version && delivered_ > 0) {
      return absl::FailedPreconditionError(
          "the lookup lost its server, and where it resumed, the index has another version. Run it "
          "again.");
    }
    window_.PutBack(std::exchange(answered_batches_, {}));
    answered_ = 0;
    repeats_ = delivered_;
    return absl::OkStatus();
  }

  absl::Status TellKinds(const v1::StreamLookupResponse& response) {
    if (response.kinds().empty() || !plan_->kinds) return absl::OkStatus();
    return std::exchange(plan_->kinds, nullptr)(response.kinds());
  }

  // `answered` rows of the first batch are left out.
  absl::Status Send(Stream& stream, const BatchWindow::Batches& unanswered, size_t answered) {
    for (const auto& batch : unanswered) {
      if (!Write(stream, *batch, std::exchange(answered, 0))) return absl::OkStatus();
    }
    while (!exhausted_) {
      if (!window_.AwaitRoom()) return absl::OkStatus();
      const auto batch = std::make_shared<RowBuffer>();
      AKIN_RETURN_IF_ERROR(Fill(*batch));
      if (batch->size() == 0) break;
      window_.Push(batch);
      if (!Write(stream, *batch, 0)) return absl::OkStatus();
    }
    request_.mutable_inputs()->Clear();
    request_.mutable_inputs()->set_last(true);
    stream.Write(request_);
    return absl::OkStatus();
  }

  absl::Status Fill(RowBuffer& batch) {
    while (batch.bytes() < kBatchBytes) {
      AKIN_ASSIGN_OR_RETURN(const Cells cells, lookup_.inputs());
      exhausted_ = cells.empty();
      if (exhausted_) break;
      if (width_ == 0) width_ = cells.size();
      if (cells.size() != width_) {
        return Invalid("an input has {} cells, and the first had {}.", cells.size(), width_);
      }
      for (const size_t position : plan_->positions) {
        if (position >= width_) return Invalid("an input has no cell {}.", position);
      }
      batch.Add(cells);
    }
    return absl::OkStatus();
  }

  bool Write(Stream& stream, const RowBuffer& batch, size_t first) {
    v1::RowBatch& inputs = *request_.mutable_inputs();
    inputs.Clear();  // The rows keep their memory.
    std::vector<std::string_view> cells;
    for (size_t i = first; i < batch.size(); ++i) {
      batch.Get(i, cells);
      v1::Row& row = *inputs.add_rows();
      if (plan_->add_values) plan_->add_values(cells, row);
      for (const size_t position : plan_->positions) row.add_values()->assign(cells[position]);
    }
    return stream.Write(request_);
  }

  absl::Status Receive(Stream& stream) {
    v1::StreamLookupResponse response;
    const RowBuffer* batch = nullptr;
    std::vector<std::string_view> input;
    while (stream.Read(&response)) {
      AKIN_RETURN_IF_ERROR(TellKinds(response));
      for (const v1::Answer& answer : response.answers()) {
        if (batch == nullptr) batch = window_.Front();
        if (batch == nullptr) return Mismatch();
        if (repeats_ > 0) {
          --repeats_;
        } else {
          batch->Get(answered_, input);
          AKIN_RETURN_IF_ERROR(plan_->sink(input, answer));
          ++delivered_;
        }
        if (++answered_ < batch->size()) continue;
        auto done = window_.Pop();
        if (one_to_one()) answered_batches_.push_back(std::move(done));
        batch = nullptr;
        answered_ = 0;
      }
    }
    return absl::OkStatus();
  }

  const Route& route_;
  const BulkLookup& lookup_;
  KeptTable reference_;
  std::optional<LookupPlan> plan_;
  std::string definition_;
  BatchWindow window_;

  // The sending thread's.
  v1::StreamLookupRequest request_;
  size_t width_ = 0;
  bool exhausted_ = false;

  // The receiving thread's: the answers of the window's first batch, and of all.
  size_t answered_ = 0;
  size_t delivered_ = 0;
  // And for `one_to_one`. The next `repeats_` answers have been delivered before.
  BatchWindow::Batches answered_batches_;
  size_t repeats_ = 0;
  uint64_t version_ = 0;
};

}  // namespace

absl::Status RunBulkLookup(const Route& route, const BulkLookup& lookup) {
  Run run(route, lookup);
  return Persist(route, [&](grpc::ClientContext& call) { return run.Try(call); });
}

}  // namespace akin
