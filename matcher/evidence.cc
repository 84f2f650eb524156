#include "matcher/evidence.h"

#include <algorithm>
#include <cmath>

#include "matcher/numbers.h"
#include "matcher/similarity.h"

namespace akin {
namespace {

constexpr size_t kLongestName = 16;

float Share(float part, float whole) { return whole > 0 ? part / whole : 0; }
float Log(float x) { return x > 0 ? std::log(1 + x) : 0; }
float Flag(bool holds) { return holds ? 1 : 0; }

// What the links leave of one side of a column, or of a row.
struct Tally {
  float missed() const { return weight - covered; }

  void Add(const Tally& other) {
    weight += other.weight;
    covered += other.covered;
    square += other.square;
    covered_square += other.covered_square;
    rarest_missed = std::max(rarest_missed, other.rarest_missed);
    unknown_missed = std::max(unknown_missed, other.unknown_missed);
    aside_missed += other.aside_missed;
    open += other.open;
    core_open += other.core_open;
    numbers_missed += other.numbers_missed;
    code_shared = std::max(code_shared, other.code_shared);
    code_missed = std::max(code_missed, other.code_missed);
    gaps += other.gaps;
  }

  float weight = 0;
  float covered = 0;
  float square = 0;
  float covered_square = 0;
  float rarest_missed = 0;
  float unknown_missed = 0;
  float aside_missed = 0;
  float open = 0;
  float core_open = 0;
  float numbers_missed = 0;
  float code_shared = 0;
  float code_missed = 0;
  float gaps = 0;
};

Tally TallyOf(size_t column, const WeighedRow& row, std::span<const Cover> covers) {
  Tally tally;
  const Wording::Field& field = row.wording.fields[column];
  const float damping = Damping(field.size());
  float code_weight = 0;
  float code_trust = 1;
  float pending = 0;
  bool started = false;
  for (size_t i = field.begin; i < field.end; ++i) {
    const Word& word = row.wording.words[i];
    const Cover& cover = covers[i];
    const bool excused = word.has(Word::kEcho) && cover.open();
    if (excused) continue;
    const float weight = row.weights[i] * (word.has(Word::kAside) ? 0.5F : 1);
    const float missed = weight * (1 - cover.trust);
    tally.weight += weight;
    tally.covered += weight * cover.trust;
    tally.square += weight * weight;
    tally.covered_square += weight * weight * cover.trust;
    const float open = cover.trust < 0.5F ? 1 - cover.trust : 1 - cover.share;
    tally.open += open;
    if (word.has(Word::kAside)) {
      tally.aside_missed += missed;
    } else {
      tally.core_open += open;
      float& rarest = word.known ? tally.rarest_missed : tally.unknown_missed;
      if (!word.is_number()) rarest = std::max(rarest, weight * open);
    }
    if (IsUnconfirmedNumber(word, cover)) tally.numbers_missed += damping * damping;
    if (cover.open()) {
      pending += weight;
    } else {
      if (started) tally.gaps += pending;
      pending = 0;
      started = true;
    }
    if (!word.has(Word::kCode)) continue;
    code_weight += row.weights[i];
    code_trust = std::min(code_trust, cover.relation == Relation::kPrefix ? 0.6F : cover.trust);
    if (i + 1 == field.end || !row.wording.words[i + 1].has(Word::kJoined)) {
      if (code_trust > 0.9F) tally.code_shared = std::max(tally.code_shared, code_weight);
      if (code_trust <= 0.9F) tally.code_missed = std::max(tally.code_missed, code_weight);
      code_weight = 0;
      code_trust = 1;
    }
  }
  return tally;
}

float WeightOf(const WeighedRow& row, const Link::End& end) {
  float weight = 0;
  for (size_t i = end.first; i <= end.last; ++i) weight += row.weights[i];
  return weight;
}

void AddLinkSignals(const WeighedRow& input, const WeighedRow& row, const Alignment& alignment,
                    float unique, Signals& signals) {
  constexpr float kMostPerSymbol = 2.5F;
  float shared = 0;
  float rarest = 0;
  float in_step = 0;
  const Link* previous = nullptr;
  for (const Link& link : alignment.links) {
    const Word& a = input.wording.words[link.a.first];
    const Word& b = row.wording.words[link.b.first];
    float weight = WeightOf(row, link.b) * link.b.share;
    if (link.relation == Relation::kEqual) {
      weight = std::min(weight, input.weights[link.a.first]);
    } else {
      weight = std::min({weight, WeightOf(input, link.a),
                         kMostPerSymbol * std::min(a.spelling.length, b.spelling.length)});
    }
    const float earned = weight * link.trust;
    shared += earned;
    rarest = std::max(rarest, earned);
    const bool follows = previous != nullptr && !link.moved &&
                         link.a.first - previous->a.last <= 1 &&
                         link.b.first - previous->b.last <= 1;
    const bool leads = link.a.first == input.wording.fields[a.column].begin &&
                       link.b.first == row.wording.fields[b.column].begin;
    if (follows || leads) in_step += earned;
    previous = &link;

    if (link.moved) signals["moved"] += earned;
    if (b.is_number() && link.relation != Relation::kOtherNumber) {
      signals["numbers_shared"] += earned;
      const bool followed = link.a.last + 1 < alignment.a.size() &&
                            !alignment.a[link.a.last + 1].open() &&
                            alignment.a[link.a.last + 1].partner == link.b.last + 1;
      if (!follows && !leads && !followed) signals["numbers_misplaced"] += weight / b.rarity;
    }
    switch (link.relation) {
      case Relation::kTypo:
        signals["typos"] += weight;
        if (a.known && a.spelling.length > 0)
          signals["known_typos"] += earned * (1 - a.rarity / unique + 0.3F);
        break;
      case Relation::kPrefix:
      case Relation::kAbbreviation:
      case Relation::kAcronym:
        signals["shortened"] += weight;
        break;
      case Relation::kPiece:
        signals["pieces"] += weight;
        break;
      case Relation::kOtherNumber:
        signals["number_slips"] += link.trust;
        break;
      default:
        break;
    }
  }
  signals["shared"] = Log(shared);
  signals["uniqueness"] = std::min(shared / unique, 4.0F);
  signals["rarest_shared"] = rarest / unique;
  signals["in_step"] = Share(in_step, shared);
  signals["moved"] = Share(signals["moved"], shared);
  signals["numbers_shared"] = Log(signals["numbers_shared"] / unique);
  signals["numbers_misplaced"] = Log(signals["numbers_misplaced"]);
  signals["typos"] = Log(signals["typos"] / unique);
  signals["known_typos"] = Log(signals["known_typos"] / unique);
  signals["shortened"] = Log(signals["shortened"] / unique);
  signals["pieces"] = Log(signals["pieces"] / unique);
}

// A value that is a price or a size: one number, perhaps with a currency or a unit.
std::optional<double> AmountIn(std::span<const Word> words) {
  if (words.size() > 2) return std::nullopt;
  const auto number = std::ranges::find_if(words, &Word::is_number);
  return number == words.end() ? std::nullopt : AmountOf(number->text());
}

bool IsDecimal(std::span<const Word> words) {
  return words.size() <= 2 && std::ranges::any_of(words, [](const Word& word) {
           return word.is_number() && word.text().find(u'.') != std::u16string_view::npos;
         });
}

}  // namespace

float RarityOf(size_t count, size_t rows) {
  constexpr double kSmallTable = 1000;
  const auto n = static_cast<double>(std::max<size_t>(rows, 1));
  const double share = std::log((n + 1) / static_cast<double>(count)) / std::log(n + 1);
  return static_cast<float>(std::max(share, 0.02) * std::log(n + kSmallTable));
}

float Damping(size_t words) {
  return words <= kLongestName ? 1 : std::pow(kLongestName / static_cast<float>(words), 0.9F);
}

void WeighWords(const Wording& row, std::span<const FuzzyColumn> columns,
                std::vector<float>& weights) {
  constexpr float kEchoWeight = 0.3F;
  weights.resize(row.words.size());
  for (size_t column = 0; column < columns.size(); ++column) {
    const Wording::Field& field = row.fields[column];
    const float scale = Damping(field.size()) * static_cast<float>(columns[column].weight);
    for (size_t i = field.begin; i < field.end; ++i) {
      weights[i] = row.words[i].rarity * scale * (row.words[i].has(Word::kEcho) ? kEchoWeight : 1);
    }
  }
}

Signals GatherEvidence(const WeighedRow& input, const WeighedRow& row, const Alignment& alignment,
                       float unique) {
  Signals signals;
  Tally x;
  Tally y;
  Tally short_x;
  Tally short_y;
  float compared = 0;
  float importance = 0;
  float worst = 1;
  float substitution = 0;
  for (size_t column = 0; column < alignment.columns.size(); ++column) {
    const Wording::Field& a = input.wording.fields[column];
    const Wording::Field& b = row.wording.fields[column];
    const Alignment::Column& scored = alignment.columns[column];
    Tally p = TallyOf(column, input, alignment.a);
    Tally q = TallyOf(column, row, alignment.b);
    if (a.blank() || b.blank()) {
      // A blank contradicts nothing, so only the words that turn up elsewhere count.
      x.Add({.weight = p.covered,
             .covered = p.covered,
             .square = p.covered_square,
             .covered_square = p.covered_square,
             .code_shared = p.code_shared});
      y.Add({.weight = q.covered,
             .covered = q.covered,
             .square = q.covered_square,
             .covered_square = q.covered_square,
             .code_shared = q.code_shared});
      continue;
    }
    if (IsDecimal(input.wording.WordsOf(column)) || IsDecimal(row.wording.WordsOf(column))) {
      const auto u = AmountIn(input.wording.WordsOf(column));
      const auto v = AmountIn(row.wording.WordsOf(column));
      if (u && v && alignment.columns.size() > 1) {
        if (*u > 0 && *v > 0) {
          const auto gap = static_cast<float>(std::abs(std::log(*u / *v)));
          signals["amount_gap"] += std::min(gap, 1.5F);
          signals["amount_near"] += 1;
        }
        continue;
      }
    }
    x.Add(p);
    y.Add(q);
    const bool is_short = std::max(a.size(), b.size()) <= 2 * kLongestName;
    if (is_short) {
      short_x.Add(p);
      short_y.Add(q);
      ++compared;
      signals["equal_columns"] += Flag(scored.similarity > 0.98F) * p.weight;
      const float agreement = Share(p.covered + q.covered, p.weight + q.weight);
      worst = std::min(worst,
                       1 - (1 - std::max(Share(p.covered, p.weight), Share(q.covered, q.weight))) *
                               std::min(1.0F, std::min(p.weight, q.weight) / unique));
      signals["best_column"] =
          std::max(signals["best_column"],
                   agreement * std::min(1.0F, std::min(p.weight, q.weight) / (2 * unique)));
      substitution += std::min(p.missed(), q.missed());
      signals["rarest_substitution"] =
          std::max(signals["rarest_substitution"],
                   std::min(std::max(p.rarest_missed, p.unknown_missed), q.rarest_missed) / unique);
      if (scored.numbers_conflict) ++signals["number_conflicts"];
      signals["aside_conflict"] += std::min(p.aside_missed, q.aside_missed) / unique;
    }
    const float weight =
        is_short ? std::min(p.weight, q.weight) : 0.1F * std::min(p.weight, q.weight);
    importance += weight;
    signals["input_head"] += weight * alignment.a[a.begin].trust;
    signals["row_head"] += weight * alignment.b[b.begin].trust;
    signals["input_tail"] += weight * alignment.a[a.end - 1].trust;
    signals["row_tail"] += weight * alignment.b[b.end - 1].trust;
    signals["disorder"] += weight * scored.disorder;
    float run = 0;
    for (size_t i = b.begin; i < b.end && alignment.b[i].trust > 0.5F; ++i) run += row.weights[i];
    signals["leading_run"] += weight * std::min(1.0F, Share(run, q.weight));
  }
  for (const Signal signal : {Signal("input_head"), Signal("row_head"), Signal("input_tail"),
                              Signal("row_tail"), Signal("disorder"), Signal("leading_run")}) {
    signals[signal] = Share(signals[signal], importance);
  }
  signals["base"] = 1;
  signals["similarity"] = static_cast<float>(alignment.similarity);
  signals["cosine"] =
      std::sqrt(Share(x.covered_square, x.square) * Share(y.covered_square, y.square));
  signals["input_covered"] = Share(x.covered, x.weight);
  signals["row_covered"] = Share(y.covered, y.weight);
  signals["short_input_covered"] = Share(short_x.covered, short_x.weight);
  signals["short_row_covered"] = Share(short_y.covered, short_y.weight);
  signals["input_missed"] = Log(x.missed() / unique);
  signals["row_missed"] = Log(y.missed() / unique);
  signals["rarest_input_missed"] = x.rarest_missed / unique;
  signals["unknown_input_missed"] = x.unknown_missed / unique;
  signals["rarest_row_missed"] = y.rarest_missed / unique;
  signals["substitution"] = Log(substitution / unique);
  signals["input_whole"] = Flag(x.open < 0.01F && x.weight > 0);
  signals["row_whole"] = Flag(y.open < 0.01F && y.weight > 0);
  signals["same_words"] = signals["input_whole"] * signals["row_whole"];
  signals["core_equal"] = Flag(x.core_open + y.core_open < 0.01F && x.weight > 0);
  signals["number_conflicts"] = Share(signals["number_conflicts"], std::sqrt(compared));
  signals["input_numbers_missed"] = Log(x.numbers_missed);
  signals["row_numbers_missed"] = Log(y.numbers_missed);
  signals["code_shared"] =
      std::min(std::min(x.code_shared, y.code_shared + x.code_shared) / unique, 2.0F);
  signals["code_conflict"] = std::min(std::min(x.code_missed, y.code_missed) / unique, 2.0F);
  signals["aside_missed"] = Log((x.aside_missed + y.aside_missed) / unique);
  signals["equal_columns"] = Share(signals["equal_columns"], x.weight);
  signals["worst_column"] = worst;
  signals["input_gaps"] = Log(x.gaps / unique);
  signals["row_gaps"] = Log(y.gaps / unique);
  signals["input_size"] = Log(x.weight / unique);
  signals["row_size"] = Log(y.weight / unique);
  signals["table_size"] = unique / 10;
  signals["columns"] = Log(compared);
  AddLinkSignals(input, row, alignment, unique, signals);
  return signals;
}

}  // namespace akin
