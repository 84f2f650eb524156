// split: a row takes the first branch whose condition holds.

#include <vector>

#include "cleanse/expression/expression.h"
#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class Split final : public Step {
  Role role() const override { return Role::kEnds; }

  absl::Status Open() override {
    if (node().Items().empty()) return Invalid("list its branches, each with `when` and `steps`.");
    for (const Node& item : node().Items()) {
      AKIN_RETURN_IF_ERROR(item.AllowKeys({"when", "steps"}));
      if (branches().size() > conditions_.size()) {
        return item.Wrong(
            "the branch above has no `when`, so no row gets here. Put that one last.");
      }
      std::string label = "the rest";
      if (const Node when = item["when"]; when.given()) {
        AKIN_ASSIGN_OR_RETURN(Expression condition, Expression::Compile(when, input()));
        if (when.Text()->empty()) return when.Wrong("give a condition, or leave the key out.");
        conditions_.push_back(std::move(condition));
        label = fmt::format("when {}", *when.Text());
      }
      AKIN_RETURN_IF_ERROR(AddBranch(label, item["steps"], input()).status());
    }
    return absl::OkStatus();
  }

  absl::Status Push(Cells row) override {
    for (size_t i = 0; i < conditions_.size(); ++i) {
      AKIN_ASSIGN_OR_RETURN(const bool holds, conditions_[i].Holds(row, place()));
      if (holds) return Emit(row, *branches()[i]);
    }
    if (branches().size() > conditions_.size()) return Emit(row, *branches().back());
    return Invalid("the row fits no branch. Add a last one with no `when`, to take the rest.");
  }

  // For each branch, but for a last one that takes the rest.
  std::vector<Expression> conditions_;
};

}  // namespace

std::unique_ptr<Step> NewSplit() { return std::make_unique<Split>(); }

}  // namespace akin::cleanse
