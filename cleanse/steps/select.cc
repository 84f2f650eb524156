// select: keeps, orders, renames or drops columns.

#include <optional>
#include <set>
#include <variant>
#include <vector>

#include "base/names.h"
#include "cleanse/expression/expression.h"
#include "cleanse/expression/mentions.h"
#include "cleanse/steps/masking.h"
#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class Select final : public Step {
  absl::Status Open() override {
    AKIN_RETURN_IF_ERROR(node().kind() == Node::Kind::kMap ? KeepTheRest() : KeepThoseListed());
    if (columns_.size() == 0) return Invalid("no column would be left. Keep at least one.");
    AKIN_RETURN_IF_ERROR(columns_.CheckDistinct());
    set_output(std::move(columns_));
    return absl::OkStatus();
  }

  absl::Status KeepThoseListed() {
    for (const Node& item : node().Items()) {
      if (item.kind() != Node::Kind::kMap) {
        AKIN_ASSIGN_OR_RETURN(const size_t column, input().Find(item));
        Keep(column, input().names[column]);
      }
      for (const Node& entry : item.children()) {
        AKIN_ASSIGN_OR_RETURN(Expression expression, Expression::Compile(entry, input()));
        columns_.Add(entry.key(), expression.type());
        sources_.emplace_back(std::move(expression));
      }
    }
    return absl::OkStatus();
  }

  absl::Status KeepTheRest() {
    if (!node()["drop"].given() && !node()["rename"].given()) {
      return Invalid("give a list such as [id, NEW: EXPRESSION], or `drop` and `rename`.");
    }
    AKIN_RETURN_IF_ERROR(node().AllowKeys({"drop", "rename"}));
    std::set<size_t> dropped;
    for (const Node& name : node()["drop"].Items()) {
      AKIN_ASSIGN_OR_RETURN(const size_t column, input().Find(name));
      dropped.insert(column);
      DropCopiesIfMasked(input().names[column], dropped);
    }
    std::vector<std::string> names = input().names;
    const Node renames = node()["rename"];
    if (renames.given() && renames.kind() != Node::Kind::kMap) {
      return renames.Wrong("give {{OLD: NEW}}.");
    }
    for (const Node& entry : renames.children()) {
      const std::optional<size_t> column = FindName(input().names, entry.key());
      if (!column) return renames.Blame(input().Lacks(entry.key()));
      AKIN_ASSIGN_OR_RETURN(names[*column], entry.Text());
    }
    for (size_t column = 0; column < names.size(); ++column) {
      if (!dropped.contains(column)) Keep(column, names[column]);
    }
    return absl::OkStatus();
  }

  // A job may mask a column into a new one and drop the original. Its copies then go too, except
  // those that the job names.
  void DropCopiesIfMasked(const std::string& name, std::set<size_t>& dropped) const {
    if (!IsAmong(MaskedColumns(job().steps()), name)) return;
    const std::vector<std::string> named = PossibleColumns(job().steps());
    for (const size_t copy : CopiesOf(name, input(), job())) {
      if (IsAmong(named, input().names[copy])) continue;
      dropped.insert(copy);
      job().session().notes +=
          fmt::format(" {} was dropped with {}, which is masked.", input().names[copy], name);
    }
  }

  void Keep(size_t column, const std::string& name) {
    columns_.Add(name, input().types[column]);
    sources_.emplace_back(column);
  }

  absl::Status Push(Cells row) override {
    row_.clear();
    for (auto& source : sources_) {
      if (Expression* expression = std::get_if<Expression>(&source)) {
        AKIN_ASSIGN_OR_RETURN(row_.emplace_back(), expression->Evaluate(row, place()));
      } else {
        row_.push_back(row[std::get<size_t>(source)]);
      }
    }
    return Emit(row_);
  }

  Columns columns_;
  std::vector<std::variant<size_t, Expression>> sources_;
  std::vector<std::string_view> row_;
};

}  // namespace

std::unique_ptr<Step> NewSelect() { return std::make_unique<Select>(); }

}  // namespace akin::cleanse
