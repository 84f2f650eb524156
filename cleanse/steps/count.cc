// count: gives a name to the number of rows that pass.

#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class CountStep final : public Step {
  absl::Status Open() override {
    AKIN_ASSIGN_OR_RETURN(std::string name, node().Text());
    set_label(std::move(name));
    return absl::OkStatus();
  }
};

}  // namespace

std::unique_ptr<Step> NewCount() { return std::make_unique<CountStep>(); }

}  // namespace akin::cleanse
