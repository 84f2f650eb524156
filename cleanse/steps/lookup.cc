// lookup: adds the reference row that each row means.

#include "cleanse/run/lookup.h"

#include "cleanse/steps/match.h"
#include "cleanse/steps/steps.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

class Lookup final : public MatchStep {
 public:
  ~Lookup() override { worker().Stop(); }

 private:
  void Declare(Parameters& parameters, Output& output) override {
    task_.emplace(parameters, output);
    const Node source = node()[node()["index"].given() ? "index" : "reference"];
    set_label(WithoutPassword(source.Text().value_or("")));
  }

  absl::Status Work(const Service& service, TableReader& flow) override {
    return task_->Run(
        service, [&](const auto& /*columns*/) { return &flow; },
        [this] { return worker().Ready(); });
  }

  void Tally() override {
    CountAdded(task_->further_matches());
    for (const v1::Verdict verdict : {v1::VERDICT_MATCH, v1::VERDICT_REVIEW, v1::VERDICT_NONE}) {
      Count(VerdictText(verdict), task_->count(verdict));
    }
  }

  std::optional<LookupTask> task_;
};

}  // namespace

std::unique_ptr<Step> NewLookup() { return std::make_unique<Lookup>(); }

}  // namespace akin::cleanse
