#include "server/service/answerer.h"

#include <algorithm>
#include <utility>

#include "server/catalog/catalog.h"

namespace akin {

absl::StatusOr<LookupTask> LookupTask::Of(const Call& call, const std::string& index,
                                          const v1::LookupOptions& message,
                                          const Definition& definition) {
  LookupTask task{
      .index = index, .one_to_one = message.one_to_one(), .keep_reviews = message.keep_reviews()};
  AKIN_ASSIGN_OR_RETURN(task.options, FromProto(message, definition));
  if (task.one_to_one && (task.options.max_matches > 1 || task.options.against)) {
    return Invalid("one_to_one: it picks one answer for each input. Leave out {}.",
                   task.options.against ? "against" : "max_matches");
  }
  if (!task.keep_reviews) return task;
  if (index.empty()) {
    return Invalid("keep_reviews: a temporary index remembers nothing. Use a stored index.");
  }
  AKIN_RETURN_IF_ERROR(At("keep_reviews", CheckRight(call.right(), Right::kReview)));
  // A server that cannot keep them says so now, and not at the first doubtful answer.
  AKIN_RETURN_IF_ERROR(At("keep_reviews", call.catalog().Keep(index, definition, {})));
  return task;
}

size_t LookupTask::batch_size() const {
  constexpr size_t kMaxMatchesHeld = 10'000;
  return kMaxMatchesHeld / options.max_matches;
}

Answerer::Answerer(const Call& call, const IndexVersion& version, const LookupTask& task,
                   const Work& work, Sink sink)
    : call_(call),
      version_(version),
      task_(task),
      work_(work),
      sink_(sink),
      sampler_(task.explain_doubts) {
  if (task.one_to_one) assignment_.emplace(task.options);
}

absl::Status Answerer::Add(const Rows& inputs) {
  if (assignment_) return Hold(inputs);
  AKIN_ASSIGN_OR_RETURN(auto answers,
                        version_.resolution.Lookup(*version_.index, inputs, task_.options, work_));
  return Deliver(inputs, std::move(answers));
}

absl::Status Answerer::Hold(const Rows& inputs) {
  AKIN_ASSIGN_OR_RETURN(
      auto answers,
      version_.resolution.Lookup(*version_.index, inputs, assignment_->search_options(), work_));
  assignment_->Add(inputs, std::move(answers));
  const TableLimits& limits = call_.resources().limits.table;
  if (assignment_->inputs().size() <= limits.rows && assignment_->bytes() <= limits.mebibytes
                                                                                 << 20) {
    return absl::OkStatus();
  }
  return Error(absl::StatusCode::kResourceExhausted,
               "one_to_one: the server holds at most {} inputs, and {} MiB of them and their "
               "candidates. Split them by an exact column.",
               limits.rows, limits.mebibytes);
}

absl::Status Answerer::Finish() {
  if (!assignment_) return absl::OkStatus();
  AKIN_RETURN_IF_ERROR(assignment_->Assign(work_));
  const Rows& held = assignment_->inputs();
  for (size_t next = 0; next < held.size();) {
    Rows inputs;
    std::vector<Answer> answers;
    for (; next < held.size() && inputs.size() < task_.batch_size(); ++next) {
      inputs.Add(held[next]);
      answers.push_back(assignment_->TakeAnswer(next));
    }
    AKIN_RETURN_IF_ERROR(Deliver(inputs, std::move(answers)));
  }
  return absl::OkStatus();
}

absl::Status Answerer::Deliver(const Rows& inputs, std::vector<Answer> answers) {
  AKIN_RETURN_IF_ERROR(sampler_.Explain(version_, inputs, task_.options, work_, answers));
  // First, since a client that loses the server does not repeat the inputs that were answered.
  if (task_.keep_reviews) AKIN_RETURN_IF_ERROR(KeepReviews(inputs, answers));
  call_.resources().metrics->CountAnswers(answers);
  return sink_(std::move(answers));
}

absl::Status Answerer::KeepReviews(const Rows& inputs, std::span<const Answer> answers) const {
  const Definition& definition = version_.index->definition();
  const size_t key = KeyPosition(definition);
  std::vector<KeptAnswer> kept;
  for (size_t i = 0; i < answers.size(); ++i) {
    if (answers[i].empty() || answers[i].front().verdict != Verdict::kReview) continue;
    const Match& best = answers[i].front();
    const std::vector<std::string_view> cells = inputs[i].Cells();
    kept.push_back({.input = std::vector<std::string>(cells.begin(), cells.end()),
                    .key = std::string(best.row.Cell(key)),
                    .confidence = best.confidence});
  }
  if (kept.empty()) return absl::OkStatus();
  return At("keep_reviews", call_.catalog().Keep(task_.index, definition, kept, work_));
}

}  // namespace akin
