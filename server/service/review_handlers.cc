#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "server/catalog/catalog.h"
#include "server/service/handlers.h"
#include "server/service/replies.h"
#include "server/service/reply_batcher.h"

namespace akin {
namespace {

constexpr uint32_t kDefaultQuestions = 1000;
constexpr size_t kMaxDecisions = 1'000'000;
constexpr size_t kMaxWhoBytes = 200;

absl::Status CheckWho(const std::string& who) {
  if (who.size() <= kMaxWhoBytes) return absl::OkStatus();
  return Invalid("who: it has {} bytes. Shorten it to {}.", who.size(), kMaxWhoBytes);
}

// Checks decisions as they arrive. One that is undecided keeps its place, so that an error can name
// a later one by its number.
class DecisionIntake {
 public:
  DecisionIntake(const Definition& definition, std::string who, const TableLimits& limits)
      : inputs_(RowIntake::ForLookups(definition)), who_(std::move(who)), limits_(limits) {}

  absl::Status Add(const v1::Decision& message) {
    const size_t number = decisions_.size() + 1;
    bytes_ += message.ByteSizeLong();
    if (number > kMaxDecisions || bytes_ > limits_.mebibytes << 20) {
      return Error(absl::StatusCode::kResourceExhausted,
                   "input row {}: a call takes at most {} decisions and {} MiB. Split them.",
                   number, kMaxDecisions, limits_.mebibytes);
    }
    Decision& decision = decisions_.emplace_back();
    if (message.type() == v1::Decision::TYPE_UNSPECIFIED) {
      inputs_.Skip();
      return absl::OkStatus();
    }
    if (const absl::Status status = Check(message); !status.ok()) {
      return At(fmt::format("input row {}", number), status);
    }
    decision = {.type = static_cast<Decision::Type>(message.type()),
                .key = message.key(),
                .other_key = message.other_key(),
                .who = message.who().empty() ? who_ : message.who(),
                .time = time_};
    if (!message.has_input()) {
      inputs_.Skip();
      return absl::OkStatus();
    }
    Rows input;
    AKIN_RETURN_IF_ERROR(inputs_.Add(message.input(), input));
    for (const std::string_view cell : input[0].Cells()) decision.input.emplace_back(cell);
    return absl::OkStatus();
  }

  const std::vector<Decision>& decisions() const { return decisions_; }

 private:
  static absl::Status Check(const v1::Decision& message) {
    if (!v1::Decision::Type_IsValid(message.type())) {
      return Invalid("type: give same, different or forget.");
    }
    if (message.key().empty() != message.has_input()) {
      return Invalid("give either the key of a row or the input of a lookup.");
    }
    if (message.other_key().empty()) return Invalid("give the key of the other row.");
    return CheckWho(message.who());
  }

  RowIntake inputs_;
  const std::string who_;
  const TableLimits limits_;
  const int64_t time_ = absl::ToUnixSeconds(absl::Now());
  std::vector<Decision> decisions_;
  size_t bytes_ = 0;
};

}  // namespace

absl::Status Handle(Call& call,
                    MessageStream<v1::ListQuestionsRequest, v1::ListQuestionsResponse>& stream) {
  AKIN_ASSIGN_OR_RETURN(const v1::ListQuestionsRequest request, stream.ReadRequest());
  const Work work = call.WorkFor();
  AKIN_ASSIGN_OR_RETURN(const IndexVersion version, call.Pin(request.name(), work));
  const uint32_t limit = request.limit() == 0 ? kDefaultQuestions : request.limit();
  AKIN_ASSIGN_OR_RETURN(const ReviewQueue queue,
                        version.resolution.Questions(*version.index, limit, work));

  v1::ListQuestionsResponse first;
  *first.mutable_definition() = WithoutSynonyms(version.index->definition());
  first.set_version(version.number);
  first.set_open_count(queue.open_count);
  ReplyBatcher replies(stream, std::move(first));
  for (const Question& question : queue.questions) {
    AKIN_RETURN_IF_ERROR(replies.Add(&v1::ListQuestionsResponse::add_questions, question));
  }
  return replies.Finish();
}

absl::Status Handle(Call& call, MessageStream<v1::DecideRequest, v1::DecideResponse>& stream) {
  v1::DecideRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  AKIN_RETURN_IF_ERROR(CheckWho(start.who()));
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, call.catalog().store().Describe(start.name()));
  DecisionIntake intake(manifest.definition,
                        start.who().empty() ? NameOfCaller(call.caller()) : start.who(),
                        call.resources().limits.table);
  const auto take = [&](const v1::DecideRequest& part) {
    for (const v1::Decision& message : part.decisions()) AKIN_RETURN_IF_ERROR(intake.Add(message));
    return absl::OkStatus();
  };
  AKIN_RETURN_IF_ERROR(ReadBatches(stream, request, std::identity(), take));
  AKIN_ASSIGN_OR_RETURN(const Decided decided,
                        call.catalog().Decide(start.name(), intake.decisions(),
                                              start.forget_own_only(), call.WorkFor()));
  v1::DecideResponse response;
  ToProto(decided, response);
  stream.Write(response);
  return absl::OkStatus();
}

absl::Status Handle(Call& call,
                    MessageStream<v1::ListDecisionsRequest, v1::ListDecisionsResponse>& stream) {
  AKIN_ASSIGN_OR_RETURN(const v1::ListDecisionsRequest request, stream.ReadRequest());
  AKIN_ASSIGN_OR_RETURN(const IndexVersion version, call.Pin(request.name(), call.WorkFor()));
  v1::ListDecisionsResponse first;
  *first.mutable_definition() = WithoutSynonyms(version.index->definition());
  ReplyBatcher replies(stream, std::move(first));
  for (const Decision& decision : version.resolution.Decisions()) {
    AKIN_RETURN_IF_ERROR(replies.Add(&v1::ListDecisionsResponse::add_decisions, decision));
  }
  return replies.Finish();
}

}  // namespace akin
