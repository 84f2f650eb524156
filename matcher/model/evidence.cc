#include "matcher/model/evidence.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "matcher/model/conflicts.h"
#include "matcher/model/tally.h"

namespace akin {
namespace {

float Share(float part, float whole) { return whole > 0 ? part / whole : 0; }
float Log(float x) { return x > 0 ? std::log(1 + x) : 0; }
float Cube(float x) { return x * x * x; }

// Whether the kind leaves its numbers to the general signals.
bool IsFreeForm(const FuzzyColumn& column) {
  return column.kind == ColumnKind::kText || column.kind == ColumnKind::kOrganisation;
}

class Gatherer {
 public:
  Gatherer(std::span<const FuzzyColumn> columns, const WeighedRow& input, const WeighedRow& row,
           const Alignment& alignment, const Findings& findings, float unique)
      : columns_(columns),
        input_(input),
        row_(row),
        alignment_(alignment),
        findings_(findings),
        unique_(unique) {}

  Signals Gather() && {
    for (size_t column = 0; column < alignment_.columns.size(); ++column) AddColumn(column);
    AddLinks();
    AddWholeRows();
    AddSubject();
    AddNumbers();
    AddFindings(findings_, columns_, signals_);
    return signals_;
  }

 private:
  float Units(float weight) const { return weight / unique_; }

  void AddColumn(size_t column) {
    constexpr float kImportanceOfFreeText = 0.1F;
    const TokenizedRow::Field& a = input_.tokenized.fields[column];
    const TokenizedRow::Field& b = row_.tokenized.fields[column];
    Tally x = Tally::Of(column, input_, alignment_.a, findings_.optional_in_a);
    Tally y = Tally::Of(column, row_, alignment_.b, findings_.optional_in_b);
    if (!IsFreeForm(columns_[column]))
      x.numbers_missed = y.numbers_missed = x.code_shared = y.code_shared = 0;
    if (a.blank() || b.blank()) {
      // A blank contradicts nothing, so only the words that turn up elsewhere count.
      all_input_.Add(x.Linked());
      ++signals_["blank_columns"];
      all_row_.Add(y.Linked());
      return;
    }
    if (x.weight == 0 || y.weight == 0) return;
    if (columns_[column].subject) {
      subject_input_.Add(x);
      subject_row_.Add(y);
    }
    all_input_.Add(x);
    all_row_.Add(y);

    const bool is_short = std::max(a.size(), b.size()) <= 2 * kLongestName;
    if (is_short) {
      AddShortColumn(column, x, y);
    } else {
      signals_["free_text_shared"] += Units(x.covered);
    }
    const float importance = std::min(x.weight, y.weight) * (is_short ? 1 : kImportanceOfFreeText);
    importance_ += importance;
    signals_["input_head"] += importance * alignment_.a[a.begin].trust;
    signals_["row_head"] += importance * alignment_.b[b.begin].trust;
    signals_["input_tail"] += importance * alignment_.a[a.end - 1].trust;
  }

  void AddShortColumn(size_t column, const Tally& x, const Tally& y) {
    constexpr float kClean = 0.9F;
    const Alignment::Column& scored = alignment_.columns[column];
    const float weight = Units(std::min(x.weight, y.weight));
    ++short_columns_;
    short_input_.Add(x);
    short_row_.Add(y);
    contained_ = std::min(contained_,
                          1 - (1 - std::max(x.coverage(), y.coverage())) * std::min(weight, 1.0F));
    const float agreement = Share(x.covered + y.covered, x.weight + y.weight);
    signals_["best_column"] =
        std::max(signals_["best_column"], agreement * std::min(weight / 2, 1.0F));
    if (!columns_[column].subject) {
      signals_["others_agree"] += agreement * std::min(weight, 1.0F);
      signals_["others_differ"] += (1 - agreement) * std::min(weight, 1.0F);
    }
    signals_["substitution"] += Units(std::min(x.missed(), y.missed()));
    signals_["aside_conflict"] += Units(std::min(x.bracketed_missed, y.bracketed_missed));
    if (scored.similarity < kClean) ++signals_["dirty_columns"];
    if (!IsFreeForm(columns_[column])) return;
    if (scored.numbers_conflict || scored.labels_conflict) {
      ++signals_["number_conflicts"];
      conflicting_weight_ += y.weight;
    }
    if (scored.numbers_conflict && y.numbers_missed == 0) signals_["number_cut"] = 1;
    if (scored.words_conflict) swapped_weight_ += y.weight;
    if (columns_[column].subject && columns_.size() > 1) AddRenaming(column, x, y);
  }

  // One word for another, where the words are rare enough to be names and not categories.
  void AddRenaming(size_t column, const Tally& x, const Tally& y) {
    constexpr size_t kMostWords = 3;
    constexpr float kRarityOfCategories = 0.3F;
    constexpr float kRarityOfNames = 0.5F;
    const size_t more =
        std::max(input_.tokenized.fields[column].size(), row_.tokenized.fields[column].size());
    if (more > kMostWords || x.unmatched_words != 1 || y.unmatched_words != 1) return;
    if (x.numbers_missed + y.numbers_missed > 0) return;
    const float rarity = Units(std::min(x.unmatched_weight, y.unmatched_weight));
    const float renamed = std::clamp(
        (rarity - kRarityOfCategories) / (kRarityOfNames - kRarityOfCategories), 0.0F, 1.0F);
    signals_["renamed"] = std::max(signals_["renamed"], renamed);
  }

  // What a link proves is bounded by the commoner word, and by how few symbols it rests on.
  float WeightOf(const Link& link) const {
    const auto sum = [](const WeighedRow& side, const Link::End& end) {
      float weight = 0;
      for (size_t i = end.first; i <= end.last; ++i) weight += side.weights[i];
      return weight;
    };
    const float weight = std::min(sum(row_, link.b) * link.b.share, sum(input_, link.a));
    if (link.relation == Relation::kEqual || link.relation == Relation::kSynonym) return weight;
    const auto symbols = std::min(input_.tokenized.words[link.a.first].spelling.length,
                                  row_.tokenized.words[link.b.first].spelling.length);
    return std::min(weight, kMostNatsPerSymbol * static_cast<float>(symbols));
  }

  // Whether a link starts both values, or has a neighbour that is linked to its partner's.
  bool IsInPlace(const Link& link, const Link* previous) const {
    const auto starts = [](const TokenizedRow& side, size_t word) {
      return word == side.fields[side.words[word].column].begin;
    };
    const bool follows = previous != nullptr && !link.moved &&
                         link.a.first - previous->a.last <= 1 &&
                         link.b.first - previous->b.last <= 1;
    return follows || alignment_.AreLinked(link.a.last + 1, link.b.last + 1) ||
           (starts(input_.tokenized, link.a.first) && starts(row_.tokenized, link.b.first));
  }

  void AddLinks() {
    constexpr float kMostUnique = 4;
    float shared = 0;
    const Link* previous = nullptr;
    for (const Link& link : alignment_.links) {
      const Word& a = input_.tokenized.words[link.a.first];
      const Word& b = row_.tokenized.words[link.b.first];
      const float weight = WeightOf(link);
      const float earned = weight * link.trust;
      shared += earned;
      // However rare a house number is, by itself it identifies nothing.
      if (!b.is_number() || b.has(Word::kCode))
        signals_["rarest_shared"] = std::max(signals_["rarest_shared"], Units(earned));
      if (link.relation == Relation::kTypo) {
        signals_["typos"] += weight - earned;
        if (a.known && b.known && columns_[a.column].subject)
          signals_["real_word_typos"] += 1 - link.quality;
      }
      if (link.relation == Relation::kSound) signals_["by_sound"] += earned;

      if (link.moved) signals_["moved"] += Units(earned);

      if (b.is_number() && link.relation != Relation::kOtherNumber &&
          IsFreeForm(columns_[b.column])) {
        signals_["numbers_shared"] += Units(earned);
        if (!IsInPlace(link, previous)) signals_["numbers_misplaced"] += weight / b.rarity;
      }
      const bool shortens =
          link.relation == Relation::kPrefix || link.relation == Relation::kAbbreviation;
      if (shortens && a.spelling.length > b.spelling.length) {
        const float dropped = 1 - Share(b.spelling.length, a.spelling.length);
        signals_["row_shortened"] += Units(input_.weights[link.a.first] * link.a.share * dropped);
      }
      if (!alignment_.a[link.a.first].whole() || !alignment_.b[link.b.first].whole()) {
        signals_["loose_pieces"] += Units(weight);
      }
      previous = &link;
    }
    signals_["shared"] = Log(shared);
    signals_["by_sound"] = Share(signals_["by_sound"], shared);
    signals_["typos"] = Share(signals_["typos"], shared + signals_["typos"]);
    signals_["uniqueness"] = std::min(Units(shared), kMostUnique);
    signals_["loose_pieces"] = Log(signals_["loose_pieces"]);
  }

  void AddSubject() {
    const Tally& x = subject_input_;
    const Tally& y = subject_row_;
    Signals& s = signals_;
    s["subject_blank"] = x.weight == 0 ? 1 : 0;
    s["subject_input_covered"] = x.coverage();
    s["subject_row_covered"] = y.coverage();
    s["subject_shared"] = Log(Units(std::min(x.covered, y.covered)));
    s["subject_same"] = std::min(x.coverage(), y.coverage()) > 0.97F ? 1 : 0;
    s["subject_substitution"] = Log(Units(std::min(x.missed(), y.missed())));
  }

  void AddWholeRows() {
    constexpr float kLongestCode = 2;
    const Tally& x = all_input_;
    const Tally& y = all_row_;
    Signals& s = signals_;
    s["base"] = 1;
    s["similarity"] = static_cast<float>(alignment_.similarity);
    s["cosine"] = std::sqrt(Share(x.covered_square, x.square) * Share(y.covered_square, y.square));
    s["input_covered"] = x.coverage();
    s["row_covered"] = y.coverage();

    s["same_words"] = x.whole() && y.whole() ? 1 : 0;
    s["code_shared"] = std::min(Units(std::max(x.code_shared, y.code_shared)), kLongestCode);
    for (const Signal end : std::to_array<Signal>({"input_head", "row_head", "input_tail"})) {
      s[end] = Share(s[end], importance_);
    }

    s["row_missed"] = Log(Units(y.missed()));
    s["rarest_row_missed"] = Units(std::max(y.rarest_missed, y.unknown_missed));
    s["rarest_input_missed"] = Units(x.rarest_missed);
    s["unknown_input_missed"] = Units(x.unknown_missed);
    const float lesser_miss =
        std::min(s["rarest_row_missed"], Units(std::max(x.rarest_missed, x.unknown_missed)));
    s["only_filler_shared"] = std::max(0.0F, lesser_miss - s["rarest_shared"] / 2);
    const float swapped = Share(swapped_weight_, short_row_.weight);
    s["word_swapped"] = swapped * swapped;
    s["input_gaps"] = Log(Units(x.gaps));
    s["substitution"] = Log(s["substitution"]);
    s["contained"] = contained_;
    s["extra_input_words"] = Log(Units(x.missed())) * Cube(short_row_.coverage());
    s["extra_row_words"] = s["row_missed"] * short_input_.coverage() * short_input_.coverage();
    s["free_text_shared"] = Log(s["free_text_shared"]);

    s["blank_columns"] = Share(s["blank_columns"], static_cast<float>(alignment_.columns.size()));
    s["table_size"] = unique_ / 10;

    // A swapped name says most where all else is alike.
    s["renamed"] *= s["similarity"] / std::sqrt(std::max(s["dirty_columns"], 1.0F));
    s["dirty_columns"] = Share(s["dirty_columns"], short_columns_);
  }

  void AddNumbers() {
    Signals& s = signals_;
    const float conflicting = Share(conflicting_weight_, short_row_.weight);
    s["number_conflicts"] = Share(s["number_conflicts"], std::sqrt(short_columns_));
    s["conflict_share"] = conflicting * conflicting;
    s["only_numbers_differ"] = conflicting * s["similarity"] * s["similarity"];
    s["input_numbers_missed"] = Log(all_input_.numbers_missed);
    s["further_numbers"] = all_row_.whole() ? s["input_numbers_missed"] : 0;
    s["same_number_other_word"] = s["numbers_shared"] > 0 ? s["word_swapped"] : 0;
    s["numbers_shared"] = Log(s["numbers_shared"]);
    s["numbers_misplaced"] = Log(s["numbers_misplaced"]);
  }

  std::span<const FuzzyColumn> columns_;
  const WeighedRow& input_;
  const WeighedRow& row_;
  const Alignment& alignment_;
  const Findings& findings_;
  float unique_;

  Signals signals_;
  Tally all_input_;
  Tally all_row_;
  Tally subject_input_;
  Tally subject_row_;
  Tally short_input_;
  Tally short_row_;
  float short_columns_ = 0;
  float importance_ = 0;

  float contained_ = 1;
  float conflicting_weight_ = 0;
  float swapped_weight_ = 0;
};

}  // namespace

Signals GatherEvidence(std::span<const FuzzyColumn> columns, const WeighedRow& input,
                       const WeighedRow& row, const Alignment& alignment, const Findings& findings,
                       float unique) {
  return Gatherer(columns, input, row, alignment, findings, unique).Gather();
}

}  // namespace akin
