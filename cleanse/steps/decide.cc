// decide: stores the decisions that the rows hold, once the rest of the job has succeeded.

#include "cleanse/entities/decide.h"

#include <optional>

#include "cleanse/job/job.h"
#include "cleanse/job/settings.h"
#include "cleanse/run/input.h"
#include "cleanse/run/search.h"
#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class Decide final : public Step {
  Role role() const override { return Role::kKeeps; }

  absl::Status Open() override {
    Settings& settings = settings_.emplace(job().session(), job().folder());
    task_.emplace(settings);
    std::string index;
    settings.Bind({"--index"}, index);
    service_ = job().Connect(settings);
    AKIN_RETURN_IF_ERROR(settings.Read(node()));
    if (index.empty()) return Invalid("name the index: `decide: {{index: NAME}}`.");
    set_label(index);
    return settings.Translate(
        service_->Use(Stored::kRead, [&](const Client& client) -> absl::Status {
          AKIN_ASSIGN_OR_RETURN(const v1::Definition definition, DefinitionOf(client, index));
          return task_->Open(index, definition, TableOutline("the flow", input().names));
        }));
  }

  absl::Status Push(Cells row) override {
    AKIN_RETURN_IF_ERROR(task_->Add(row, [this] { return place().ToString(); }));
    return Emit(row);
  }

  absl::Status Deliver() override {
    return service_->Use(Stored::kChanged, [&](const Client& client) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(const v1::DecideResponse outcome, task_->Store(client));
      Count("stored", outcome.stored());
      Count("forgotten", outcome.forgotten());
      Count("unchanged", outcome.unchanged());
      Count("blank", task_->blank_rows());
      return absl::OkStatus();
    });
  }

  std::optional<Settings> settings_;
  std::optional<DecideTask> task_;
  std::unique_ptr<Service> service_;
};

}  // namespace

std::unique_ptr<Step> NewDecide() { return std::make_unique<Decide>(); }

}  // namespace akin::cleanse
