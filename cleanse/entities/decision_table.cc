#include "cleanse/entities/decision_table.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "client/client.h"
#include "nlohmann/json.hpp"
#include "proto/fields.h"
#include "table/core/output_file.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

constexpr std::string_view kAskForMap = "Give the --on that the lookup had.";

absl::StatusOr<v1::Decision::Type> ParseDecision(std::string_view cell) {
  static const std::vector<std::string> kWords = Spellings(*v1::Decision::Type_descriptor());
  if (cell.empty() || NameKey(cell).empty()) return v1::Decision::TYPE_UNSPECIFIED;
  if (const std::optional<size_t> word = FindName(kWords, cell)) {
    return static_cast<v1::Decision::Type>(*word + 1);
  }
  return Invalid("{} must be {} or blank.{}", kDecisionColumn, absl::StrJoin(kWords, ", "),
                 Suggestion(kWords, cell));
}

absl::StatusOr<v1::Row> ParseInput(std::string_view cell, const std::vector<std::string>& columns) {
  const auto values = nlohmann::json::parse(cell, nullptr, /*allow_exceptions=*/false);
  if (!values.is_object() ||
      !std::all_of(values.begin(), values.end(), std::mem_fn(&nlohmann::json::is_string))) {
    return Invalid("{} is not as akin wrote it. Take the row from the queue again.", kInputColumn);
  }
  const auto is_given = [&](const std::string& column) { return values.contains(column); };
  if (values.size() != columns.size() || !std::ranges::all_of(columns, is_given)) {
    return Invalid("{} is of other columns than the index now compares: {}. Look it up again.",
                   kInputColumn, absl::StrJoin(columns, ", "));
  }
  v1::Row input;
  for (const std::string& column : columns) input.add_values(values[column].get<std::string>());
  return input;
}

// The --on that a lookup must have had to write `header`, as far as that shows: it names each
// _Similarity_ column for the input's column.
absl::StatusOr<std::vector<std::string>> ImpliedMap(const std::vector<std::string>& header,
                                                    const v1::Definition& index) {
  constexpr std::string_view kPrefix = "_Similarity_";
  std::vector<std::string> labels;
  for (const std::string& name : header) {
    if (name.starts_with(kPrefix)) labels.push_back(name.substr(kPrefix.size()));
  }
  std::vector<std::string> fuzzy;
  for (const v1::Column& column : index.columns()) {
    if (!column.exact()) fuzzy.push_back(column.name());
  }
  std::vector<std::string> map;
  if (labels.size() < fuzzy.size()) return map;
  // Any before the last few came with the input.
  labels.erase(labels.begin(), labels.end() - std::ssize(fuzzy));
  for (size_t i = 0; i < fuzzy.size(); ++i) {
    const std::optional<size_t> namesake = FindName(fuzzy, labels[i]);
    if (!namesake) map.push_back(labels[i] + "=" + fuzzy[i]);
    if (namesake.value_or(i) != i)
      return Invalid("{} may have been compared with {}. {}", labels[i], fuzzy[i], kAskForMap);
  }
  return map;
}

// Equal for decisions on the same two.
using Subject = std::vector<std::string>;

Subject SubjectOf(const v1::Decision& decision) {
  Subject subject = {std::min(decision.key(), decision.other_key()),
                     std::max(decision.key(), decision.other_key())};
  subject.insert(subject.end(), decision.input().values().begin(), decision.input().values().end());
  return subject;
}

// Null unless `table` exists and has decisions. A stream is never opened.
std::unique_ptr<TableReader> OpenOldDecisions(const std::string& table) {
  if (!sql::IsAddress(table) && (table == "-" || !HasContents(FileOf(table)))) return nullptr;
  auto reader = OpenReader(table, {.expected = {kDecisionColumn}});
  return reader.ok() && (*reader)->Find(kDecisionColumn).ok() ? *std::move(reader) : nullptr;
}

}  // namespace

std::string InputText(const v1::Row& input, const v1::Definition& index) {
  nlohmann::json values = nlohmann::json::object();
  for (int i = 0; i < std::min(input.values_size(), index.columns_size()); ++i)
    values[index.columns(i).name()] = input.values(i);
  return values.dump();
}

absl::StatusOr<DecisionReader> DecisionReader::For(const TableReader& table,
                                                   const v1::Definition& index,
                                                   const std::vector<std::string>& on) {
  const std::vector<std::string>& header = table.header();
  DecisionReader reader;
  AKIN_ASSIGN_OR_RETURN(reader.decision_, table.Find(kDecisionColumn));
  reader.who_ = FindName(header, kWhoColumn);
  const std::string answer = "ref_" + index.key();
  const bool is_queue = FindName(header, kOtherKeyColumn).has_value();
  if (!is_queue && !FindName(header, answer)) {
    return Invalid(
        "{} has neither {} and {}, as the review queue has, nor {}, as a lookup's output has. Its "
        "columns are: {}.",
        table.name(), kKeyColumn, kOtherKeyColumn, answer, absl::StrJoin(header, ", "));
  }
  reader.other_key_name_ = is_queue ? kOtherKeyColumn : answer;
  AKIN_ASSIGN_OR_RETURN(reader.other_key_, table.Find(reader.other_key_name_));
  if (is_queue) {
    if (!on.empty()) return Invalid("--on is for a lookup's output, and not for the review queue.");
    AKIN_ASSIGN_OR_RETURN(reader.key_, table.Find(kKeyColumn));
    reader.input_ = FindName(header, kInputColumn);
    for (const v1::Column& column : index.columns()) reader.compared_.push_back(column.name());
    return reader;
  }
  std::vector<std::string> map = on;
  if (on.empty()) {
    AKIN_ASSIGN_OR_RETURN(map, ImpliedMap(header, index));
  }
  auto inputs = ColumnMap(map).FindInputs(index, table);
  if (!inputs.ok()) return Invalid("{} {}", std::string(inputs.status().message()), kAskForMap);
  reader.inputs_ = *std::move(inputs);
  for (int i = 0; on.empty() && i < index.columns_size(); ++i) {
    const std::optional<size_t> found = FindName(header, "ref_" + index.columns(i).name());
    if (found && index.columns(i).exact()) reader.exact_.emplace_back(i, *found);
  }
  return reader;
}

absl::StatusOr<v1::Decision> DecisionReader::Read(Cells row) const {
  v1::Decision decision;
  AKIN_ASSIGN_OR_RETURN(const v1::Decision::Type type, ParseDecision(row[decision_]));
  if (type == v1::Decision::TYPE_UNSPECIFIED) return decision;
  decision.set_type(type);
  if (row[other_key_].empty()) {
    return Invalid("{} is blank. Give the key of a row there, or leave {} blank.", other_key_name_,
                   kDecisionColumn);
  }
  decision.mutable_other_key()->assign(row[other_key_]);
  // In the list of decisions, _Who is who made one, and not who takes it back.
  if (who_ && type != v1::Decision::TYPE_FORGET) decision.mutable_who()->assign(row[*who_]);
  if (!key_) {
    AddInputValues(inputs_, row, *decision.mutable_input());
    for (const auto& [input, found] : exact_) {
      if (row[found].empty() || NameKey(row[found]) == NameKey(inputs_[input].cells.ValueOf(row)))
        continue;
      return Invalid("the exact column {} differs from that of the row found. {}",
                     inputs_[input].name, kAskForMap);
    }
  } else if (!row[*key_].empty()) {
    decision.mutable_key()->assign(row[*key_]);
  } else if (input_ && !row[*input_].empty()) {
    AKIN_ASSIGN_OR_RETURN(*decision.mutable_input(), ParseInput(row[*input_], compared_));
  } else {
    return Invalid("{} is blank. Give the key of a row there, or keep the queue's column {}.",
                   kKeyColumn, kInputColumn);
  }
  return decision;
}

absl::Status CheckNoAnswerIsLost(const Client& client, const std::string& index,
                                 const std::vector<std::string>& tables) {
  for (const std::string& name : tables) {
    const std::unique_ptr<TableReader> table = OpenOldDecisions(name);
    if (table == nullptr) continue;
    v1::ListDecisionsRequest request;
    request.set_name(index);
    v1::Definition definition;
    std::map<Subject, v1::Decision::Type> stored;
    AKIN_RETURN_IF_ERROR(client.entities().ListDecisions(request, [&](const auto& part) {
      if (part.has_definition()) definition = part.definition();
      for (const v1::Decision& one : part.decisions()) stored[SubjectOf(one)] = one.type();
      return absl::OkStatus();
    }));
    const absl::StatusOr<DecisionReader> reader = DecisionReader::For(*table, definition);
    const auto is_safe = [&](const absl::StatusOr<v1::Decision>& decision) {
      if (!decision.ok()) return false;
      const auto found = stored.find(SubjectOf(*decision));
      const auto standing = found == stored.end() ? v1::Decision::TYPE_FORGET : found->second;
      return decision->type() == v1::Decision::TYPE_UNSPECIFIED || decision->type() == standing;
    };
    for (uint64_t row = 1; reader.ok() && table->Next().value_or(false); ++row) {
      if (is_safe(reader->Read(table->row()))) continue;
      return Invalid(
          "{}: this answer is not among the index's decisions, and would be lost. Store it with "
          "`akin decide`, or move the table away.",
          table->Place(row));
    }
  }
  return absl::OkStatus();
}

}  // namespace akin::cleanse
