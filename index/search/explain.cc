#include "index/search/explain.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "index/search/reasons.h"
#include "matcher/align/similarity.h"
#include "matcher/kinds/kind.h"

namespace akin {
namespace {

// Better a word too many in the rest than a detail lost.
bool IsAccountedFor(size_t i, const TokenizedRow& input, const TokenizedRow& row,
                    const Alignment& alignment) {
  constexpr float kLeastTrust = 0.5F;
  constexpr int kLongestEnding = 3;
  const Word& word = input.words[i];
  const Coverage& cover = alignment.a[i];
  if (word.part == Part::kWard) return alignment.a[i - (i > 0 ? 1 : 0)].whole();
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

// The two rows of an alignment, as they were typed.
class TypedRows {
 public:
  TypedRows(Searcher& searcher, RecordId record)
      : searcher_(searcher),
        row_(searcher.definition(), RowReader::Cells::kWholeHeader),
        alignment_(searcher.AlignWith(record)) {
    row_.Read(searcher.layers().RowOf(record), 1).IgnoreError();  // It was read for the index.
  }

  // Whether the row still reads as the index says. A token file from elsewhere may say anything.
  bool IsAsIndexed(RecordId record) const {
    TokenizedRow indexed;
    searcher_.layers().Unpack(record, indexed);
    return indexed.words.size() == row_.tokenized().words.size();
  }

  std::vector<std::string> Reasons() const {
    return ReasonsOf(
        JudgeRows(searcher_.columns(), searcher_.reader().tokenized(), searcher_.aligned_row(),
                  alignment_),
        alignment_,
        [&](WordRange words) { return words.empty() ? "" : InputText(words.begin, words.end - 1); },
        [&](WordRange words) { return words.empty() ? "" : RowText(words.begin, words.end - 1); });
  }

  std::vector<Explanation::Pair> Pairs() const {
    const RowReader& input = searcher_.reader();
    const auto row_column = [&](size_t word) { return row_.ColumnName(searcher_.OriginOf(word)); };
    std::vector<Link> links = alignment_.links;
    std::ranges::stable_sort(links, {}, [](const Link& link) { return link.a.first; });
    std::vector<Explanation::Pair> pairs;
    pairs.reserve(links.size());
    for (const Link& link : links) {
      pairs.push_back({input.ColumnName(link.a.first), InputText(link.a.first, link.a.last),
                       row_column(link.b.first), RowText(link.b.first, link.b.last),
                       std::string(NameOf(link.relation)), RoundScore(link.quality)});
    }
    ForEachRun(
        input.tokenized(), [&](size_t i) { return alignment_.a[i].open(); },
        [&](size_t first, size_t last) {
          pairs.push_back(
              {.input_column = input.ColumnName(first), .input = InputText(first, last)});
        });
    ForEachRun(
        searcher_.aligned_row(), [&](size_t i) { return alignment_.b[i].open(); },
        [&](size_t first, size_t last) {
          pairs.push_back(
              {.reference_column = row_column(first), .reference = RowText(first, last)});
        });
    return pairs;
  }

 private:
  std::string InputText(size_t first, size_t last) const {
    return searcher_.reader().Source(first, last);
  }
  std::string RowText(size_t first, size_t last) const {
    std::string text;
    // Column by column, since other alternatives may lie between.
    for (size_t begin = first, i = first; i <= last; ++i) {
      const std::vector<Word>& words = searcher_.aligned_row().words;
      if (i < last && words[i + 1].column == words[i].column) continue;
      text.append(text.empty() ? "" : " ")
          .append(row_.Source(searcher_.OriginOf(begin), searcher_.OriginOf(i)));
      begin = i + 1;
    }
    return text;
  }

  const Searcher& searcher_;
  RowReader row_;
  const Alignment& alignment_;
};

// For each field, its runs of words that `belongs`, as typed.
template <typename Belongs>
std::vector<std::string> TypedRuns(const RowReader& input, Belongs belongs) {
  std::vector<std::string> texts(input.tokenized().fields.size());
  ForEachRun(input.tokenized(), belongs, [&](size_t first, size_t last) {
    std::string run = input.Source(first, last);
    Balance(run);
    std::string& text = texts[input.tokenized().words[first].column];
    text.append(text.empty() ? "" : " ").append(run);
  });
  return texts;
}

double LogOdds(double probability) {
  const double bounded = std::clamp(probability, 1e-9, 1 - 1e-9);
  return std::log(bounded / (1 - bounded));
}

// They add up to the log-odds of `confidence`. What the signals leave is down to a difference that
// the kinds call decisive, or else to the other rows.
std::vector<Explanation::Contribution> ContributionsOf(const Signals& signals, double confidence,
                                                       const ConfidenceModel& model) {
  const Signals added = model.match.Attribute(signals);
  std::array<Explanation::Contribution, kTopicNames.size()> topics;
  std::array<float, kTopicNames.size()> largest{};
  double total = 0;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    // What a tree makes of a finding that is not there is no evidence about its topic.
    const bool is_absent = signals.values[i] == 0 && kSignals[i].topic != Topic::kShared &&
                           kSignals[i].topic != Topic::kLeftOver;
    const auto topic = static_cast<size_t>(is_absent ? Topic::kTable : kSignals[i].topic);
    topics[topic].log_odds += added.values[i];
    total += added.values[i];
    if (std::abs(added.values[i]) <= largest[topic]) continue;
    largest[topic] = std::abs(added.values[i]);
    topics[topic].value = signals.values[i];
  }
  topics[static_cast<size_t>(signals["conflict"] > 0 ? Topic::kConflict : Topic::kRivals)]
      .log_odds += LogOdds(confidence) - total;
  std::vector<Explanation::Contribution> contributions;
  for (size_t topic = 0; topic < topics.size(); ++topic) {
    topics[topic].signal = kTopicNames[topic];
    if (topics[topic].log_odds != 0) contributions.push_back(std::move(topics[topic]));
  }
  std::ranges::stable_sort(contributions, std::greater(),
                           [](const auto& entry) { return std::abs(entry.log_odds); });
  return contributions;
}

}  // namespace

std::vector<std::string> RestOf(Searcher& searcher, RecordId record) {
  const RowReader& input = searcher.reader();
  const Alignment& alignment = searcher.AlignWith(record);
  return TypedRuns(input, [&](size_t i) {
    return !IsAccountedFor(i, input.tokenized(), searcher.aligned_row(), alignment);
  });
}

std::vector<std::string> DetailsOf(const RowReader& reader) {
  const std::vector<Word>& words = reader.tokenized().words;
  const auto is_detail = [&](size_t i) {
    return i < words.size() && IsDetail(words[i].part) && !words[i].has(Word::kBracketed);
  };
  // The Flat of Flat 3, and the Floor of 3rd Floor.
  return TypedRuns(reader, [&](size_t i) {
    return is_detail(i) ||
           (words[i].part == Part::kNoise && (is_detail(i + 1) || is_detail(i - 1)));
  });
}

Explanation Explain(Searcher& searcher, const ScoredCandidate& scored,
                    std::span<const ScoredCandidate> candidates) {
  const TypedRows typed(searcher, scored.record);
  Explanation explanation;
  if (typed.IsAsIndexed(scored.record)) {
    explanation = {.reasons = typed.Reasons(), .pairs = typed.Pairs()};
  }
  if (scored.record != searcher.exact_copy()) {
    explanation.contributions = ContributionsOf(scored.signals, scored.share(), searcher.model());
  }

  const ScoredCandidate* rival = nullptr;
  for (const ScoredCandidate& other : candidates) {
    const bool is_same =
        other.record == scored.record || (other.entity != 0 && other.entity == scored.entity);
    if (is_same || other.similarity == 0) continue;
    if (rival == nullptr ||
        std::pair(other.share(), other.similarity) > std::pair(rival->share(), rival->similarity)) {
      rival = &other;
    }
  }
  const bool has_twin = scored.things > 1;
  if (has_twin && (rival == nullptr || rival->share() <= scored.share())) rival = &scored;
  if (rival != nullptr) {
    explanation.rival = {searcher.DistinctRows(rival->record, rival == &scored ? 2 : 1).back(),
                         RoundScore(rival->similarity), RoundScore(rival->share())};
  }
  return explanation;
}

}  // namespace akin
