#include "cleanse/entities/merge_rules.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "cleanse/run/flags.h"
#include "cleanse/run/input.h"
#include "proto/fields.h"

namespace akin::cleanse {
namespace {

// The parts between the colons, the pick's own word included.
size_t PartCount(v1::MergeRule::Pick pick) {
  if (pick == v1::MergeRule::PICK_PREFERRED) return 3;
  return pick == v1::MergeRule::PICK_NEWEST ? 2 : 1;
}

absl::StatusOr<v1::MergeRule> ParseRule(const std::string& text) {
  AKIN_RETURN_IF_ERROR(CheckTyped("--keep", text));
  const auto [column, how] = SplitAlias(text);
  const std::vector<std::string> parts = absl::StrSplit(how, absl::MaxSplits(':', 2));
  v1::MergeRule rule;
  rule.set_column(how == text ? "*" : column);
  const auto& pick = *v1::MergeRule::descriptor()->FindFieldByName("pick");
  if (!SetField(rule, pick, parts[0]).ok() || parts.size() != PartCount(rule.pick()) ||
      parts.back().empty()) {
    return Invalid(
        "--keep: give COL=frequent, COL=longest, COL=newest:COLUMN or "
        "COL=preferred:COLUMN:VALUE,VALUE, not \"{}\".",
        text);
  }
  if (parts.size() > 1) rule.set_by(parts[1]);
  if (parts.size() > 2) {
    for (const std::string& value : Items({parts[2]})) rule.add_preferred(value);
  }
  return rule;
}

}  // namespace

MergeFlags::MergeFlags(Parameters& parameters) {
  parameters.Bind(
      {"--keep", "[COL=]RULE",
       "Which of an entity's values its merged row has: frequent (the default), longest,\n"
       "newest:COLUMN, or preferred:COLUMN:VALUE,VALUE. With no COL, for every other column."},
      rules_);
}

absl::Status MergeFlags::ApplyTo(google::protobuf::RepeatedPtrField<v1::MergeRule>& rules) const {
  if (given()) rules.Clear();
  for (const std::string& text : rules_) {
    AKIN_ASSIGN_OR_RETURN(*rules.Add(), ParseRule(text));
  }
  return absl::OkStatus();
}

std::string MergeRuleText(const v1::MergeRule& rule) {
  std::string text = rule.column() == "*" ? "" : rule.column() + "=";
  const auto pick =
      rule.pick() == v1::MergeRule::PICK_UNSPECIFIED ? v1::MergeRule::PICK_FREQUENT : rule.pick();
  text += EnumText(*v1::MergeRule::Pick_descriptor(), pick);
  if (!rule.by().empty()) text += ":" + rule.by();
  if (!rule.preferred().empty()) text += ":" + absl::StrJoin(rule.preferred(), ",");
  return text;
}

}  // namespace akin::cleanse
