#include "index/entities/inputs.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>

#include "base/status.h"
#include "index/entities/codec.h"

namespace akin {
namespace {

std::string FoldCell(std::string_view cell, bool keeps_letters) {
  UErrorCode error = U_ZERO_ERROR;
  static const icu::Normalizer2* const normalizer =
      icu::Normalizer2::getNFKCCasefoldInstance(error);
  std::string letters(keeps_letters ? cell : "");
  icu::StringByteSink<std::string> sink(&letters);
  if (!keeps_letters) normalizer->normalizeUTF8(0, cell, sink, nullptr, error);

  std::string folded;
  bool after_space = false;
  for (const char c : letters) {
    const bool is_space = c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == kPartSeparator;
    if (!is_space) folded.append(after_space && !folded.empty() ? 1 : 0, ' ').push_back(c);
    after_space = is_space;
  }
  return folded;
}

// Stores each input again, after `rearrange` has changed its cells.
void RefoldInputs(const Definition& definition, const auto& rearrange, ResolutionState& state) {
  using enum ResolutionState::Table;
  const ResolutionState old = state;
  for (const auto table : {kInputDecisions, kQuestions}) {
    for (const std::string& key : old[table].Keys()) state.Set(table, key, "");
  }
  for (const std::string& key : old[kInputDecisions].Keys()) {
    for (StoredDecision& stored : old.DecisionsAt(kInputDecisions, key)) {
      rearrange(stored.decision.input);
      const std::string folded = FoldInput(stored.decision.input, definition);
      std::vector<StoredDecision> all = state.DecisionsAt(kInputDecisions, folded);
      all.push_back(std::move(stored));
      state.SetDecisions(kInputDecisions, folded, all);
    }
  }
  for (const std::string& key : old[kQuestions].Keys()) {
    StoredQuestion question = old.QuestionAt(key).value_or(StoredQuestion());
    rearrange(question.answer.input);
    state.SetQuestion(FoldInput(question.answer.input, definition), question);
  }
}

Match DecidedMatch(const Index& index, Row input, const std::string& key, Row row,
                   const LookupOptions& options) {
  const size_t columns = index.definition().profiles.size();
  Match match =
      CompareWithRow(index, input, key, options)
          .value_or(Match{.row = row,
                          .column_similarities = std::vector<double>(columns),
                          .rest = std::vector<std::string>(options.rest ? columns : 0),
                          .details = std::vector<std::string>(options.detail ? columns : 0),
                          .explanation = Explanation()});
  match.confidence = 1;
  match.verdict = Verdict::kMatch;
  match.decided = true;
  match.entity = options.identify(row).entity;
  if (!options.explain && !options.against) {
    match.explanation.reset();
  } else if (match.explanation) {
    match.explanation->reasons.insert(match.explanation->reasons.begin(), "a person decided it");
    match.explanation->contributions.clear();
    match.explanation->rival.reset();
  }
  return match;
}

}  // namespace

std::string FoldInput(std::span<const std::string_view> cells, const Definition& definition) {
  std::string folded;
  for (size_t i = 0; i < cells.size(); ++i) {
    const bool keeps_letters =
        i < definition.columns.size() && definition.columns[i].text.distinguish != Distinctions();
    PutText(folded, FoldCell(cells[i], keeps_letters));
  }
  return folded;
}

std::string FoldInput(std::span<const std::string> cells, const Definition& definition) {
  return FoldInput(std::vector<std::string_view>(cells.begin(), cells.end()), definition);
}

void FollowInputColumns(const Definition& definition, ResolutionState& state) {
  using enum ResolutionState::Table;
  if (state[kInputDecisions].size() + state[kQuestions].size() == 0) return;
  const std::vector<std::string> stored = state.Texts(kInputColumnsName);
  std::vector<std::string> names;
  names.reserve(definition.columns.size());
  for (const Column& column : definition.columns) names.push_back(column.name);
  // With other columns the inputs stay as they are, for when those come back.
  if (!stored.empty() && !std::ranges::is_permutation(stored, names)) return;
  state.SetTexts(kInputColumnsName, names);
  if (stored.empty()) return;
  const auto rearrange = [&](std::vector<std::string>& cells) {
    if (cells.size() != names.size()) return;
    const std::vector<std::string> old = cells;
    for (size_t i = 0; i < names.size(); ++i)
      cells[i] = old[std::ranges::find(stored, names[i]) - stored.begin()];
  };
  RefoldInputs(definition, rearrange, state);
}

InputRuling::InputRuling(std::string_view folded, const Index& index,
                         const ResolutionState& state) {
  for (const auto& [decision, number] :
       state.DecisionsAt(ResolutionState::Table::kInputDecisions, folded)) {
    if (!index.FindRow(decision.other_key)) continue;
    if (decision.type == Decision::Type::kSame) {
      meant_ = decision.other_key;
    } else {
      ruled_out_.emplace_back(decision.other_key, state.EntityOf(decision.other_key));
    }
  }
}

bool InputRuling::RulesOut(std::string_view key, EntityId entity) const {
  if (!meant_.empty()) return key != meant_;
  return std::ranges::any_of(ruled_out_, [&](const auto& row) {
    return row.first == key || (entity != 0 && row.second == entity);
  });
}

std::optional<Match> CompareWithRow(const Index& index, Row input, std::string_view key,
                                    LookupOptions options) {
  options.against = {index.definition().key, std::string(key)};
  Rows inputs;
  inputs.Add(input);
  absl::StatusOr<std::vector<Answer>> answers = index.Lookup(inputs, options, {.threads = 1});
  if (!answers.ok() || answers->front().empty()) return std::nullopt;
  return std::move(answers->front().front());
}

absl::StatusOr<std::vector<Answer>> LookUpResolved(const Index& index, const ResolutionState& state,
                                                   const Rows& inputs, LookupOptions options,
                                                   const Work& work) {
  const Definition& definition = index.definition();
  const size_t key_position = KeyPosition(definition);
  const auto entity_of = [&](Row row) { return state.EntityOf(row.Cell(key_position)); };
  const auto identify = [&](Row row) { return RowIdentity{entity_of(row)}; };
  if (definition.entities) options.identify = identify;
  AKIN_ASSIGN_OR_RETURN(std::vector<Answer> answers, index.Lookup(inputs, options, work));
  const ByteMap& decisions = state[ResolutionState::Table::kInputDecisions];
  if (decisions.size() == 0) return answers;

  // An input that has decisions is answered again, by itself.
  options.identify = identify;
  const auto overrule = [&](size_t /*worker*/, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const std::string folded = FoldInput(inputs[i].Cells(), definition);
      if (decisions.Find(folded).empty()) continue;
      const InputRuling ruling(folded, index, state);
      const std::optional<Row> meant =
          ruling.meant().empty() ? std::nullopt : index.FindRow(ruling.meant());
      const bool asks_of_another =
          options.against &&
          (answers[i].empty() || answers[i].front().row.Cell(key_position) != ruling.meant());
      if (meant && !asks_of_another) {
        answers[i] = {DecidedMatch(index, inputs[i], ruling.meant(), *meant, options)};
        continue;
      }
      LookupOptions narrowed = options;
      narrowed.identify = [&](Row row) {
        return RowIdentity{entity_of(row), ruling.RulesOut(row.Cell(key_position), entity_of(row))};
      };
      Rows input;
      input.Add(inputs[i]);
      // It has passed once, and cannot be cancelled.
      answers[i] = std::move(index.Lookup(input, narrowed, {.threads = 1})->front());
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(inputs.size(), 64, work, overrule));
  return answers;
}

}  // namespace akin
