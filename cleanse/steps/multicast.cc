// multicast: every row goes to every branch.

#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class Multicast final : public Step {
  Role role() const override { return Role::kEnds; }

  absl::Status Open() override {
    if (node().Items().empty()) return Invalid("list its branches, each as `- steps: [...]`.");
    for (const Node& item : node().Items()) {
      AKIN_RETURN_IF_ERROR(item.AllowKeys({"steps"}));
      const std::string label = fmt::format("copy {}", branches().size() + 1);
      AKIN_RETURN_IF_ERROR(AddBranch(label, item["steps"], input()).status());
    }
    return absl::OkStatus();
  }

  absl::Status Push(Cells row) override {
    CountAdded(branches().size() - 1);
    for (const auto& branch : branches()) AKIN_RETURN_IF_ERROR(Emit(row, *branch));
    return absl::OkStatus();
  }
};

}  // namespace

std::unique_ptr<Step> NewMulticast() { return std::make_unique<Multicast>(); }

}  // namespace akin::cleanse
