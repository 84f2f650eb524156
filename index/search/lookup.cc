#include "index/search/lookup.h"

#include <algorithm>
#include <ranges>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "index/search/explain.h"

namespace akin {
namespace {

// Without limits from the user, nobody is asked to review a best candidate below this.
constexpr double kPlausible = 0.1;
// See LookupOptions::rivals_only.
constexpr double kLeastRival = 0.001;

using Choices = absl::InlinedVector<const ScoredCandidate*, 16>;

Choices Choose(const std::vector<ScoredCandidate>& candidates, const Searcher& searcher,
               const LookupOptions& options) {
  Choices choices;
  for (const ScoredCandidate& scored : candidates) {
    if (!PassesThresholds(scored, searcher.definition(), options)) continue;
    if (RoundScore(scored.share()) < options.min_confidence.value_or(0)) continue;
    // A row with nothing in common is an answer only to someone who asks for a similarity of 0.
    if (!options.threshold && scored.similarity == 0 && scored.confidence == 0) continue;
    choices.push_back(&scored);
  }
  const auto scores = [](const ScoredCandidate* scored) {
    return std::pair(RoundScore(scored->share()), RoundScore(scored->similarity));
  };
  // Ties are broken by rows, which are cache misses away, so only those to be given are sorted.
  const auto given =
      choices.begin() + std::min<ptrdiff_t>(options.max_matches, std::ssize(choices));
  std::ranges::partial_sort(
      choices, given, [&](const ScoredCandidate* a, const ScoredCandidate* b) {
        if (scores(a) != scores(b)) return scores(a) > scores(b);
        return searcher.layers().RowOf(a->record).Precedes(searcher.layers().RowOf(b->record));
      });
  return choices;
}

size_t CountThings(const Choices& choices) {
  size_t things = 0;
  for (const ScoredCandidate* scored : choices) things += scored->things;
  return things;
}

Match Describe(Searcher& searcher, const ScoredCandidate& scored,
               std::span<const ScoredCandidate> candidates, const LookupOptions& options) {
  Match match{.row = searcher.layers().RowOf(scored.record),
              .similarity = RoundScore(scored.similarity),
              .confidence = RoundScore(scored.share()),
              .entity = scored.entity};
  if (scored.things == 1 && match.confidence >= options.accept) match.verdict = Verdict::kMatch;
  match.column_similarities.assign(scored.column_similarities.begin(),
                                   scored.column_similarities.end());
  for (double& similarity : match.column_similarities) similarity = RoundScore(similarity);
  if (options.rest) match.rest = RestOf(searcher, scored.record);
  if (options.detail) match.details = DetailsOf(searcher.reader());
  if (options.explain || options.against) match.explanation = Explain(searcher, scored, candidates);
  return match;
}

// The rows of one record are equal once normalised. One that is also spelt as the input is goes
// first: Löhne before Lohne, for Löhne or Loehne.
std::vector<Row> RowsBySpelling(const Searcher& searcher, RecordId record, size_t wanted) {
  constexpr size_t kMostCompared = 16;
  const auto spelt = [](std::string_view cell) {
    return absl::AsciiStrToLower(absl::StrReplaceAll(
        {cell.data(), cell.size()},
        {{"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}, {"Ä", "ae"}, {"Ö", "oe"}, {"Ü", "ue"}}));
  };
  const auto closeness = [&](Row row) {
    int equal = 0;
    for (const std::string_view cell : row.Cells()) {
      for (const std::string_view typed : searcher.reader().cells())
        equal += !cell.empty() && spelt(cell) == spelt(typed) ? 1 : 0;
    }
    return equal;
  };
  const bool is_few = searcher.layers().CountRows(record) <= kMostCompared;
  std::vector<std::pair<int, Row>> rows;
  for (const Row row : searcher.DistinctRows(record, is_few ? kMostCompared : wanted))
    rows.emplace_back(is_few ? closeness(row) : 0, row);
  std::ranges::stable_sort(rows, std::greater(), &std::pair<int, Row>::first);
  std::vector<Row> ordered;
  for (size_t i = 0; i < std::min(rows.size(), wanted); ++i) ordered.push_back(rows[i].second);
  return ordered;
}

void SetRow(Match& match, Row row, const LookupOptions& options) {
  match.row = row;
  if (options.identify) match.entity = options.identify(row).entity;
}

// For the input that `searcher` has read.
Answer AnswerWithRow(Searcher& searcher, Row row, const LookupOptions& options) {
  RowReader reader(searcher.definition(), RowReader::Cells::kWholeHeader);
  reader.Read(row, 1).IgnoreError();  // It was read for the index.
  const std::optional<RecordId> found = searcher.layers().Find(reader.key());
  if (!found) return {};  // The index has other words for it: see TypedRows::IsAsIndexed().
  const RecordId record = *found;
  searcher.Judge(options);
  const bool passes = reader.key().exact == searcher.reader().key().exact;
  const std::vector<ScoredCandidate>& candidates = searcher.JudgeRecord(record, passes);
  const ScoredCandidate& scored = *std::ranges::find(candidates, record, &ScoredCandidate::record);
  Match match = Describe(searcher, scored, candidates, options);
  SetRow(match, row, options);
  std::vector<std::string>& reasons = match.explanation->reasons;
  if (options.identify && options.identify(row).is_ruled_out) {
    match.confidence = 0;
    match.verdict = Verdict::kReview;
    reasons.insert(reasons.begin(), "a person ruled it out");
  }
  if (!passes) reasons.insert(reasons.begin(), "an exact column differs");
  return {std::move(match)};
}

// The same.
Answer AnswerWithBest(Searcher& searcher, const LookupOptions& options) {
  const auto wanted = static_cast<size_t>(options.max_matches);
  const std::vector<ScoredCandidate>& candidates = searcher.Judge(options);
  const bool has_thresholds = options.threshold || !options.column_thresholds.empty();
  const auto plausible = [](const ScoredCandidate& scored) {
    return scored.confidence >= kPlausible;
  };
  if (!has_thresholds && !options.min_confidence && std::ranges::none_of(candidates, plausible)) {
    return {};
  }

  Choices choices = Choose(candidates, searcher, options);
  const bool falls_short = CountThings(choices) < (options.rivals_only ? 1 : wanted);
  if ((falls_short && (has_thresholds || (wanted > 1 && !options.rivals_only))) ||
      options.explain) {
    choices = Choose(searcher.JudgeMore(wanted, options), searcher, options);
  }

  Answer answer;
  for (const ScoredCandidate* scored : choices) {
    const bool is_hopeless =
        options.rivals_only && !has_thresholds && scored->share() < kLeastRival;
    if (answer.size() == wanted || (is_hopeless && !answer.empty())) break;
    Match match = Describe(searcher, *scored, candidates, options);
    if (searcher.layers().CountRows(scored->record) == 1) {
      answer.push_back(std::move(match));
      continue;
    }
    for (const Row row : RowsBySpelling(searcher, scored->record, wanted - answer.size()))
      SetRow(answer.emplace_back(match), row, options);
  }
  return answer;
}

// A row counts by its best alternative. Where alternatives are sure of different rows, none is.
void MergeAlternatives(Answer& matches, const LookupOptions& options) {
  std::ranges::stable_sort(matches, std::greater(), [](const Match& match) {
    return std::pair(match.confidence, match.similarity);
  });
  absl::flat_hash_set<std::pair<uint64_t, const char*>> seen;
  std::erase_if(matches, [&](const Match& match) {
    const char* const row = match.entity == 0 ? match.row.packed().data() : nullptr;
    return !seen.emplace(match.entity, row).second;
  });
  // Each alternative's answer is independent evidence, and at most one row is the one meant.
  const auto odds = [](const Match& match) {
    return match.confidence / std::max(1 - match.confidence, 1e-4);
  };
  double total = 1;
  for (const Match& match : matches) total += odds(match);
  for (Match& match : matches) {
    if (matches.size() > 1)
      match.confidence = std::min(match.confidence, RoundScore(odds(match) / total));
    if (match.confidence < options.accept) match.verdict = Verdict::kReview;
  }
  std::erase_if(matches, [&](const Match& match) {
    return !options.against && match.confidence < options.min_confidence.value_or(0);
  });
  matches.resize(std::min<size_t>(matches.size(), options.max_matches));
}

}  // namespace

Rows SplitAlternatives(Row input) {
  std::vector<std::vector<std::string_view>> inputs(1);
  for (const std::string_view cell : input.Cells()) {
    std::vector<std::string_view> values;
    for (const auto piece : std::views::split(cell, kAlternativeSeparator)) {
      const std::string_view value(piece.begin(), piece.end());
      if (value.find_first_not_of("\x1F \t") != std::string_view::npos) values.push_back(value);
    }
    if (values.empty()) values.emplace_back();
    std::vector<std::vector<std::string_view>> longer;
    for (const std::string_view value : values) {
      for (size_t i = 0; i < inputs.size() && longer.size() < kMaxAlternatives * kMaxAlternatives;
           ++i) {
        longer.emplace_back(inputs[i]).push_back(value);
      }
    }
    inputs = std::move(longer);
  }
  Rows rows;
  for (const std::vector<std::string_view>& cells : inputs) rows.Add(cells);
  return rows;
}

absl::Status LookUp(Searcher& searcher, Row input, size_t number, const LookupOptions& options,
                    std::optional<Row> against, Answer& answer) {
  const auto look_up = [&] {
    return against ? AnswerWithRow(searcher, *against, options) : AnswerWithBest(searcher, options);
  };
  const auto has_alternatives = [](std::string_view text) {
    return text.find(kAlternativeSeparator) != std::string_view::npos;
  };
  if (!has_alternatives(input.packed()) || std::ranges::none_of(input.Cells(), has_alternatives)) {
    AKIN_RETURN_IF_ERROR(searcher.Read(input, number));
    answer = look_up();
    return absl::OkStatus();
  }
  const Rows alternatives = SplitAlternatives(input);
  for (size_t i = 0; i < alternatives.size(); ++i) {
    AKIN_RETURN_IF_ERROR(searcher.Read(alternatives[i], number));
    std::ranges::move(look_up(), std::back_inserter(answer));
  }
  if (alternatives.size() > 1) MergeAlternatives(answer, options);
  return absl::OkStatus();
}

}  // namespace akin
