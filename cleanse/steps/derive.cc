// derive: adds columns, or replaces their values.

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "cleanse/expression/expression.h"
#include "cleanse/expression/mentions.h"
#include "cleanse/steps/masking.h"
#include "cleanse/steps/steps.h"

namespace akin::cleanse {
namespace {

class Derive final : public Step {
  struct Derivation {
    Expression expression;
    size_t column = 0;
    // For a copy of a masked column: that column. The expression sees the copy in its place.
    std::optional<size_t> original;
  };

  absl::Status Open() override {
    if (node().kind() != Node::Kind::kMap || node().children().empty()) {
      return Invalid("give columns with their expressions, as in {{total: \"price * amount\"}}.");
    }
    // An expression sees the row as it came, and the new columns before its own.
    Columns visible = input();
    Columns columns = input();
    std::vector<std::string> names;
    for (const Node& entry : node().children()) {
      AKIN_ASSIGN_OR_RETURN(Expression expression, Expression::Compile(entry, visible));
      const size_t column = FindName(columns.names, entry.key()).value_or(columns.size());
      if (std::ranges::count(derivations_, column, &Derivation::column) > 0) {
        return entry.Wrong("this is the column \"{}\" again. Keep one.", columns.names[column]);
      }
      if (column == columns.size()) {
        columns.Add(entry.key());
        visible.Add(entry.key(), expression.type());
      }
      columns.types[column] = expression.type();
      derivations_.push_back({std::move(expression), column});
      names.push_back(entry.key());
      if (column < input().size() && IsAmong(MaskedColumns(entry), entry.key())) {
        AKIN_RETURN_IF_ERROR(MaskCopies(entry, column, visible, columns, names));
      }
    }
    set_label(absl::StrJoin(names, ", "));
    set_output(std::move(columns));
    return absl::OkStatus();
  }

  // Applies `entry` also to each copy of `original` that has no entry of its own.
  absl::Status MaskCopies(const Node& entry, size_t original, const Columns& visible,
                          Columns& columns, std::vector<std::string>& names) {
    for (const size_t copy : CopiesOf(input().names[original], input(), job())) {
      const auto names_copy = [&](const Node& other) {
        return FindName(input().names, other.key()) == copy;
      };
      if (std::ranges::any_of(node().children(), names_copy)) continue;
      AKIN_ASSIGN_OR_RETURN(Expression expression, Expression::Compile(entry, visible));
      columns.types[copy] = expression.type();
      derivations_.push_back({std::move(expression), copy, original});
      names.push_back(input().names[copy]);
    }
    return absl::OkStatus();
  }

  absl::Status Push(Cells row) override {
    visible_.assign(row.begin(), row.end());
    visible_.resize(output().size());
    row_ = visible_;
    for (auto& [expression, column, original] : derivations_) {
      if (original) visible_[*original] = row[column];
      AKIN_ASSIGN_OR_RETURN(row_[column], expression.Evaluate(visible_, place()));
      if (original) visible_[*original] = row[*original];
      if (column >= row.size()) visible_[column] = row_[column];
    }
    return Emit(row_);
  }

  std::vector<Derivation> derivations_;
  std::vector<std::string_view> visible_;
  std::vector<std::string_view> row_;
};

}  // namespace

std::unique_ptr<Step> NewDerive() { return std::make_unique<Derive>(); }

}  // namespace akin::cleanse
