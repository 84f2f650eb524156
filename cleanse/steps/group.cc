// group: finds the rows that are the same thing.

#include "cleanse/run/group.h"

#include "cleanse/steps/match.h"
#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class Group final : public MatchStep {
 public:
  ~Group() override { worker().Stop(); }

 private:
  void Declare(Parameters& parameters, Output& output) override {
    task_.emplace(parameters, output);
  }

  absl::Status Work(const Service& service, TableReader& flow) override {
    AKIN_RETURN_IF_ERROR(task_->Prepare(service));
    AKIN_RETURN_IF_ERROR(task_->Open(flow));
    AKIN_RETURN_IF_ERROR(task_->Check(service));
    AKIN_RETURN_IF_ERROR(worker().Ready());
    return task_->Run(service, flow);
  }

  void Tally() override {
    if (task_->merges()) CountDropped(task_->rows() - task_->groups());
    Count("groups", task_->groups());
    if (task_->pairs().wanted()) Count("pairs", task_->pairs().rows());
  }

  std::optional<GroupTask> task_;
};

}  // namespace

std::unique_ptr<Step> NewGroup() { return std::make_unique<Group>(); }

}  // namespace akin::cleanse
