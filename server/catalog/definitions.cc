#include "server/catalog/definitions.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/names.h"
#include "base/status.h"
#include "fmt/format.h"
#include "matcher/kinds/value_reader.h"
#include "server/catalog/synonym_lists.h"

namespace akin {
namespace {

// Of a compared column, over all its alternatives. It bounds the work of finding them.
constexpr int kMaxParts = 128;
// It bounds the work of finding their columns.
constexpr int kMaxMergeRules = 1000;

absl::StatusOr<Numerals> NumeralsFromProto(v1::Numerals numerals) {
  switch (numerals) {
    case v1::NUMERALS_UNSPECIFIED:
      return Numerals::kUnset;
    case v1::NUMERALS_NEITHER:
      return Numerals::kNeither;
    case v1::NUMERALS_LEADING:
      return Numerals::kLeading;
    case v1::NUMERALS_TRAILING:
      return Numerals::kTrailing;
    case v1::NUMERALS_BOTH:
      return Numerals::kBoth;
    default:
      return Invalid("numerals: give neither, leading, trailing or both.");
  }
}

// The API lists the kinds in the engine's order, after KIND_UNSPECIFIED.
constexpr v1::Kind KindToProto(ColumnKind kind) {
  return static_cast<v1::Kind>(static_cast<int>(kind) + 1);
}
static_assert(KindToProto(ColumnKind::kLongitude) == v1::KIND_LONGITUDE &&
              kKindNames.size() == v1::Kind_MAX);

absl::StatusOr<std::optional<ColumnKind>> KindFromProto(v1::Kind kind) {
  if (kind == v1::KIND_UNSPECIFIED) return std::nullopt;
  if (v1::Kind_IsValid(kind)) return static_cast<ColumnKind>(kind - 1);
  return Invalid("kind: give one of {}.", fmt::join(kKindNames, ", "));
}

absl::StatusOr<Column> ColumnFromProto(const v1::Column& message) {
  Column column{.name = message.name(), .exact = message.exact()};
  AKIN_ASSIGN_OR_RETURN(column.kind, KindFromProto(message.kind()));
  if (message.has_weight()) column.weight = message.weight();
  column.text.ignore_symbols = message.ignore_symbols();
  AKIN_ASSIGN_OR_RETURN(column.text.numerals, NumeralsFromProto(message.numerals()));
  Distinctions& counts = column.text.distinguish;
  for (const int distinction : message.distinguish()) {
    switch (distinction) {
      case v1::DISTINCTION_CASE:
        counts.letter_case = true;
        break;
      case v1::DISTINCTION_ACCENTS:
        counts.accents = true;
        break;
      case v1::DISTINCTION_WIDTH:
        counts.width = true;
        break;
      case v1::DISTINCTION_KANA:
        counts.kana = true;
        break;
      default:
        return Invalid("distinguish: give case, accents, width or kana.");
    }
  }
  return column;
}

v1::Numerals NumeralsToProto(Numerals numerals) {
  switch (numerals) {
    case Numerals::kNeither:
      return v1::NUMERALS_NEITHER;
    case Numerals::kLeading:
      return v1::NUMERALS_LEADING;
    case Numerals::kTrailing:
      return v1::NUMERALS_TRAILING;
    case Numerals::kBoth:
      return v1::NUMERALS_BOTH;
    case Numerals::kUnset:
      break;
  }
  return v1::NUMERALS_UNSPECIFIED;
}

void ColumnToProto(const Column& column, v1::Column& message) {
  message.set_name(column.name);
  message.set_exact(column.exact);
  if (column.kind) message.set_kind(KindToProto(*column.kind));
  if (column.weight != Column().weight) message.set_weight(column.weight);
  message.set_numerals(NumeralsToProto(column.text.numerals));
  message.set_ignore_symbols(column.text.ignore_symbols);
  const Distinctions& counts = column.text.distinguish;
  if (counts.letter_case) message.add_distinguish(v1::DISTINCTION_CASE);
  if (counts.accents) message.add_distinguish(v1::DISTINCTION_ACCENTS);
  if (counts.width) message.add_distinguish(v1::DISTINCTION_WIDTH);
  if (counts.kana) message.add_distinguish(v1::DISTINCTION_KANA);
}

// The API lists the picks in the engine's order, after PICK_UNSPECIFIED.
constexpr v1::MergeRule::Pick PickToProto(MergeRule::Pick pick) {
  return static_cast<v1::MergeRule::Pick>(static_cast<int>(pick) + 1);
}
static_assert(PickToProto(MergeRule::Pick::kPreferred) == v1::MergeRule::PICK_PREFERRED);

absl::StatusOr<MergeRule::Pick> PickFromProto(v1::MergeRule::Pick pick) {
  if (pick == v1::MergeRule::PICK_UNSPECIFIED) return MergeRule::Pick::kFrequent;
  if (v1::MergeRule::Pick_IsValid(pick)) return static_cast<MergeRule::Pick>(pick - 1);
  return Invalid("merge_rules: pick frequent, newest, longest or preferred.");
}

void MergeRuleToProto(const MergeRule& rule, v1::MergeRule& message) {
  message.set_column(rule.column);
  message.set_pick(PickToProto(rule.pick));
  message.set_by(rule.by);
  message.mutable_preferred()->Add(rule.preferred.begin(), rule.preferred.end());
}

}  // namespace

std::string Respelled(const std::string& name, const std::vector<std::string>& names) {
  const std::optional<size_t> position = name.empty() ? std::nullopt : FindName(names, name);
  return position ? names[*position] : name;
}

std::string RespelledColumn(const std::string& name, const std::vector<std::string>& header) {
  const absl::StatusOr<ColumnExpression> column = ColumnExpression::Parse(name, header);
  return column.ok() ? column->ToString(header) : name;
}

std::optional<size_t> OversizedValue(const ColumnExpression& column,
                                     std::span<const std::string_view> cells) {
  // Joining puts fewer bytes than this before a part, so most rows need not be joined to be sure.
  constexpr size_t kMostBetweenParts = 16;
  for (const std::vector<size_t>& parts : column.alternatives) {
    size_t bound = 0;
    for (const size_t part : parts) bound += cells[part].size() + kMostBetweenParts;
    if (bound <= kMaxValueBytes) continue;
    std::vector<std::string_view> values(parts.size());
    std::ranges::transform(parts, values.begin(), [&](size_t part) { return cells[part]; });
    const size_t size = values.size() == 1 ? values.front().size() : JoinParts(values).size();
    if (size > kMaxValueBytes) return size;
  }
  return std::nullopt;
}

absl::StatusOr<Definition> FromProto(const v1::Definition& message) {
  // Before any search of one list for the names of the other.
  if (message.header_size() > kMaxColumns) {
    return Invalid("header: a table has at most {} columns, not {}.", kMaxColumns,
                   message.header_size());
  }
  if (std::cmp_greater(message.columns_size(), kMaxComparedColumns)) {
    return Invalid("columns: compare 1 to {} columns, not {}.", kMaxComparedColumns,
                   message.columns_size());
  }
  Definition definition{.header = {message.header().begin(), message.header().end()}};
  definition.key = Respelled(message.key(), definition.header);
  for (const v1::Column& entry : message.columns()) {
    AKIN_ASSIGN_OR_RETURN(Column column, ColumnFromProto(entry));
    if (std::ranges::count_if(column.name, [](char c) { return c == '+' || c == '|'; }) >=
        kMaxParts) {
      return Invalid("columns: a compared column is made of at most {} columns.", kMaxParts);
    }
    column.name = RespelledColumn(column.name, definition.header);
    if (message.has_delimiters()) column.text.delimiters = message.delimiters();
    definition.columns.push_back(std::move(column));
  }
  definition.entities = message.entities();
  AKIN_ASSIGN_OR_RETURN(definition.merge_rules,
                        FromProto(message.merge_rules(), definition.header));
  AKIN_RETURN_IF_ERROR(Validate(definition));
  // Options find a column by its name.
  for (const Column& column : definition.columns) {
    if (std::ranges::count(definition.columns, column.name, &Column::name) > 1) {
      return Invalid("columns: \"{}\" is compared twice. Name it once.", column.name);
    }
  }
  for (const v1::SynonymSet& set : message.synonyms()) {
    definition.synonyms.emplace_back(set.phrases().begin(), set.phrases().end());
  }
  for (const std::string& name :
       std::set(message.synonym_lists().begin(), message.synonym_lists().end())) {
    AKIN_ASSIGN_OR_RETURN(const std::vector<SynonymSet> sets, SynonymList(name));
    definition.synonyms.insert(definition.synonyms.end(), sets.begin(), sets.end());
  }
  return definition;
}

absl::StatusOr<std::vector<MergeRule>> FromProto(
    const google::protobuf::RepeatedPtrField<v1::MergeRule>& messages,
    const std::vector<std::string>& header) {
  if (messages.size() > kMaxMergeRules) {
    return Invalid("merge_rules: give at most {}, not {}. A rule for \"*\" covers many columns.",
                   kMaxMergeRules, messages.size());
  }
  std::vector<MergeRule> rules;
  for (const v1::MergeRule& message : messages) {
    AKIN_ASSIGN_OR_RETURN(const MergeRule::Pick pick, PickFromProto(message.pick()));
    rules.push_back({Respelled(message.column(), header),
                     pick,
                     Respelled(message.by(), header),
                     {message.preferred().begin(), message.preferred().end()}});
  }
  return rules;
}

void ToProto(const Definition& definition, v1::Definition& message) {
  message.mutable_header()->Add(definition.header.begin(), definition.header.end());
  message.set_key(definition.key);
  for (const Column& column : definition.columns) {
    ColumnToProto(column, *message.add_columns());
    if (column.text.delimiters) message.set_delimiters(*column.text.delimiters);
  }
  for (const SynonymSet& set : definition.synonyms) {
    message.add_synonyms()->mutable_phrases()->Add(set.begin(), set.end());
  }
  message.set_entities(definition.entities);
  for (const MergeRule& rule : definition.merge_rules) {
    MergeRuleToProto(rule, *message.add_merge_rules());
  }
}

void ToProto(const std::string& name, const Manifest& manifest, v1::Index& message) {
  message.set_name(name);
  message.set_version(manifest.version);
  message.set_row_count(manifest.row_count);
  message.set_pending_changes(manifest.pending());
  message.set_entity_count(manifest.entity_count);
  message.set_decision_count(manifest.decision_count);
  message.set_tuned(!manifest.definition.calibration.empty());
  ToProto(manifest.definition, *message.mutable_definition());
  *message.mutable_kinds() = KindsOf(manifest.definition);
}

google::protobuf::RepeatedField<int> KindsOf(const Definition& definition) {
  google::protobuf::RepeatedField<int> kinds;
  for (const ColumnProfile& profile : definition.profiles) kinds.Add(KindToProto(profile.kind));
  return kinds;
}

}  // namespace akin
