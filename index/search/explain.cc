#include "index/search/explain.h"

#include <algorithm>
#include <cmath>

#include "matcher/align/similarity.h"

namespace akin {
namespace {

// Better a word too many in the rest than a detail lost.
bool IsAccountedFor(size_t i, const TokenizedRow& input, const TokenizedRow& row,
                    const Alignment& alignment) {
  constexpr float kLeastTrust = 0.5F;
  constexpr int kLongestEnding = 3;
  const Word& word = input.words[i];
  const Coverage& cover = alignment.a[i];
  if (!cover.whole() || cover.trust < kLeastTrust || IsUnconfirmedNumber(word, cover)) return false;
  if (cover.relation != Relation::kPrefix && cover.relation != Relation::kAbbreviation) return true;
  // The L of "Flat L" is no initial, and what runs on after 역삼동 is no ending.
  const size_t j = cover.partner;
  const int beyond = word.spelling.length - row.words[j].spelling.length;
  if (word.spelling.script == Script::kHangul && beyond > kLongestEnding) {
    return word.text().ends_with(row.words[j].text().substr(row.words[j].spelling.length - 1));
  }
  return word.spelling.length > 1 || alignment.AreLinked(i - 1, j - 1) ||
         alignment.AreLinked(i + 1, j + 1);
}

// Calls `visit(first, last)` for each run of words, within a column, that `belongs`.
template <typename Belongs, typename Visit>
void ForEachRun(const TokenizedRow& row, Belongs belongs, Visit visit) {
  for (const TokenizedRow::Field& field : row.fields) {
    for (size_t first = field.begin; first < field.end; ++first) {
      if (!belongs(first)) continue;
      size_t last = first;
      while (last + 1 < field.end && belongs(last + 1)) ++last;
      visit(first, last);
      first = last;
    }
  }
}

// A run of words ends before the bracket that closes after its last word.
void Balance(std::string& text) {
  for (const auto& [open, close] : {std::pair('(', ')'), std::pair('[', ']')}) {
    const ptrdiff_t unclosed = std::ranges::count(text, open) - std::ranges::count(text, close);
    if (unclosed > 0) text.append(unclosed, close);
    if (unclosed < 0) text.insert(0, -unclosed, open);
  }
}

std::vector<Explanation::Pair> PairsOf(Searcher& searcher, RecordId record) {
  const RowReader& input = searcher.reader();
  RowReader row(searcher.definition(), RowReader::Cells::kWholeHeader);
  row.Read(searcher.layers().RowOf(record), 1).IgnoreError();  // It was read for the index.
  const Alignment& alignment = searcher.AlignWith(record);

  std::vector<Link> links = alignment.links;
  std::ranges::stable_sort(links, {}, [](const Link& link) { return link.a.first; });
  std::vector<Explanation::Pair> pairs;
  pairs.reserve(links.size());
  for (const Link& link : links) {
    pairs.push_back(
        {input.ColumnName(link.a.first), std::string(input.Source(link.a.first, link.a.last)),
         row.ColumnName(link.b.first), std::string(row.Source(link.b.first, link.b.last)),
         std::string(NameOf(link.relation)), RoundScore(link.quality)});
  }
  ForEachRun(
      input.tokenized(), [&](size_t i) { return alignment.a[i].open(); },
      [&](size_t first, size_t last) {
        pairs.push_back({.input_column = input.ColumnName(first),
                         .input = std::string(input.Source(first, last))});
      });
  ForEachRun(
      row.tokenized(), [&](size_t i) { return alignment.b[i].open(); },
      [&](size_t first, size_t last) {
        pairs.push_back({.reference_column = row.ColumnName(first),
                         .reference = std::string(row.Source(first, last))});
      });
  return pairs;
}

double LogOdds(double probability) {
  const double bounded = std::clamp(probability, 1e-9, 1 - 1e-9);
  return std::log(bounded / (1 - bounded));
}

// They add up to the log-odds of `confidence`. What is not down to a signal is down to the rivals.
std::vector<Explanation::Contribution> ContributionsOf(const Signals& signals, double confidence,
                                                       const Signals& weights) {
  std::vector<Explanation::Contribution> contributions;
  double total = 0;
  for (size_t i = 0; i < kSignalNames.size(); ++i) {
    const double added = signals.values[i] * weights.values[i];
    if (added != 0)
      contributions.push_back({std::string(kSignalNames[i]), signals.values[i], added});
    total += added;
  }
  contributions.push_back(
      {"rivals", std::max(0.0, 1 - confidence / Logistic(total)), LogOdds(confidence) - total});
  std::ranges::stable_sort(contributions, std::greater(),
                           [](const auto& entry) { return std::abs(entry.log_odds); });
  return contributions;
}

}  // namespace

std::vector<std::string> RestOf(Searcher& searcher, RecordId record) {
  const RowReader& input = searcher.reader();
  const std::vector<Word>& words = input.tokenized().words;
  const Alignment& alignment = searcher.AlignWith(record);
  std::vector<std::string> rest(input.tokenized().fields.size());
  ForEachRun(
      input.tokenized(),
      [&](size_t i) {
        return !IsAccountedFor(i, input.tokenized(), searcher.aligned_row(), alignment);
      },
      [&](size_t first, size_t last) {
        std::string run(input.Source(first, last));
        Balance(run);
        std::string& text = rest[words[first].column];
        text.append(text.empty() ? "" : " ").append(run);
      });
  return rest;
}

Explanation Explain(Searcher& searcher, const ScoredCandidate& scored,
                    std::span<const ScoredCandidate> candidates) {
  const Layers& layers = searcher.layers();
  const auto share = [&](const ScoredCandidate& of) {
    return of.confidence / static_cast<double>(layers.CountRows(of.record));
  };
  Explanation explanation{.pairs = PairsOf(searcher, scored.record)};
  if (scored.record != searcher.exact_copy()) {
    explanation.contributions =
        ContributionsOf(scored.signals, share(scored), searcher.model().match);
  }

  const ScoredCandidate* rival = nullptr;
  for (const ScoredCandidate& other : candidates) {
    if (other.record == scored.record || other.similarity == 0) continue;
    if (rival == nullptr ||
        std::pair(share(other), other.similarity) > std::pair(share(*rival), rival->similarity)) {
      rival = &other;
    }
  }
  const bool has_twin = layers.CountRows(scored.record) > 1;
  if (has_twin && (rival == nullptr || share(*rival) <= share(scored))) rival = &scored;
  if (rival != nullptr) {
    explanation.rival = {layers.RowOf(rival->record, rival == &scored ? 1 : 0),
                         RoundScore(rival->similarity), RoundScore(share(*rival))};
  }
  return explanation;
}

}  // namespace akin
