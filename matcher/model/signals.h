// The measurements that confidence is made from.

#ifndef AKIN_MATCHER_MODEL_SIGNALS_H_
#define AKIN_MATCHER_MODEL_SIGNALS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace akin {

// What more of a signal may do to a score. The fit keeps to it, so that it holds on any table.
enum class Effect : int8_t { kLowers = -1, kEither = 0, kRaises = 1 };

// What an explanation calls a signal.
enum class Topic : uint8_t {
  kTable,
  kShared,
  kLeftOver,
  kLooseLinks,
  kNumbers,
  kPerson,
  kName,
  kAddress,
  kContact,
  kDate,
  kProduct,
  kConflict,
  kRivals,
};

inline constexpr auto kTopicNames = std::to_array<std::string_view>({
    "the kind of table",
    "words in common",
    "words left over",
    "words that are only alike",
    "numbers",
    "the person's name",
    "the name",
    "the address",
    "telephone, e-mail and codes",
    "dates",
    "models, sizes and prices",
    "a difference that rules out a sure match",
    "the other rows",
});

struct SignalInfo {
  std::string_view name;
  Effect effect = Effect::kEither;
  Topic topic = Topic::kTable;
};

// The weight of words is their rarity, in units of a word that only one row has. "Short" columns
// are those that are not free text. The "subject" is the columns that say what a row is. In
// grouping, the input is the row of a pair that says less.
inline constexpr auto kSignals = [] {
  using enum Effect;
  using enum Topic;
  return std::to_array<SignalInfo>({
      // clang-format off
      {"base"},  // Always 1.
      {"table_size"},  // The rarity of a word that one row has, in tens of nats.
      {"blank_columns"},  // The share of columns that either leaves blank.

      {"similarity", kRaises, kShared},
      {"cosine", kRaises, kShared},  // Of their words, by weight.
      {"input_covered", kRaises, kShared},  // The share of the input's weight that is linked.
      {"row_covered", kRaises, kShared},  // The same for the row.
      {"shared", kRaises, kShared},  // The log of the weight of all links.
      {"uniqueness", kRaises, kShared},  // That weight itself, up to a limit.
      {"rarest_shared", kRaises, kShared},  // The heaviest link.
      {"best_column", kRaises, kShared},  // The most convincing short column.
      {"same_words", kRaises, kShared},  // No word is left over on either side.
      {"input_head", kRaises, kShared},  // The first word of the input's values is linked.
      {"row_head", kRaises, kShared},  // The same for the row.
      {"input_tail", kRaises, kShared},  // The last word of the input's values is linked.
      {"free_text_shared", kEither, kShared},  // The weight linked in free text, often boilerplate.
      {"moved", kEither, kShared},  // The weight linked across columns.
      {"subject_input_covered", kRaises, kShared},
      {"subject_row_covered", kRaises, kShared},
      {"subject_shared", kRaises, kShared},
      {"subject_same", kRaises, kShared},  // Each word of the subject is linked to its equal.
      {"others_agree", kRaises, kShared},  // Of the other columns, each by its weight up to 1.

      // Mere extra words on one side cost little; words on both sides cost much.
      {"others_differ", kLowers, kLeftOver},
      {"subject_blank", kLowers, kLeftOver},
      {"row_missed", kLowers, kLeftOver},  // The weight of the row's unlinked words.
      {"rarest_row_missed", kLowers, kLeftOver},  // The heaviest of them.
      // The same for the input's words that some row has.
      {"rarest_input_missed", kLowers, kLeftOver},
      {"unknown_input_missed", kLowers, kLeftOver},  // And for those that none has.
      {"input_gaps", kLowers, kLeftOver},  // The input's unlinked words between linked ones.
      {"substitution", kLowers, kLeftOver},  // The weight missed on both sides of a column.
      {"subject_substitution", kLowers, kLeftOver},
      // Each side misses a word heavier than any shared.
      {"only_filler_shared", kLowers, kLeftOver},
      {"word_swapped", kLowers, kLeftOver},  // The share of columns with two words in one place.
      {"aside_conflict", kLowers, kLeftOver},  // The same, within brackets.
      {"contained", kRaises, kLeftOver},  // In each short column, one value lies within the other.
      // The input's missed weight, where the row lies within it.
      {"extra_input_words", kEither, kLeftOver},
      // The row's missed weight, where the input lies within it.
      {"extra_row_words", kEither, kLeftOver},
      {"renamed", kLowers, kLeftOver},  // A subject of no known kind has one rare word for another.
      {"dirty_columns", kLowers, kLeftOver},  // The share of short columns that differ.

      // The row, which should be the fuller, has the shorter word.
      {"row_shortened", kLowers, kLooseLinks},
      {"typos", kLowers, kLooseLinks},  // The share of the linked weight that typos leave in doubt.
      // In the subject, between words that the table both has.
      {"real_word_typos", kLowers, kLooseLinks},
      {"loose_pieces", kLowers, kLooseLinks},  // Pieces of words whose other pieces are unlinked.
      {"by_sound", kEither, kLooseLinks},  // The share of the links that are across scripts.

      // In columns of text and of firms. Other kinds judge their own numbers.
      {"numbers_shared", kRaises, kNumbers},
      // The heaviest code or long number that is wholly linked.
      {"code_shared", kRaises, kNumbers},
      // The columns whose numbers, or labels, are in conflict.
      {"number_conflicts", kLowers, kNumbers},
      {"conflict_share", kLowers, kNumbers},  // Those columns' share of the row, squared.
      {"only_numbers_differ", kLowers, kNumbers},  // That share, in rows that are otherwise alike.
      {"same_number_other_word", kLowers, kNumbers},
      {"number_cut", kLowers, kNumbers},  // The row has only part of the input's number.
      {"input_numbers_missed", kLowers, kNumbers},  // The input's unconfirmed numbers.
      {"further_numbers", kEither, kNumbers},  // The same, where the whole row is linked.
      {"numbers_misplaced", kLowers, kNumbers},  // Linked numbers whose neighbours are not linked.

      // What the kinds find. Each is a count.
      {"conflict", kLowers, kConflict},  // 1 if the subjects are two things.
      // They would be, but for what another column confirms.
      {"lifted_conflict", kLowers, kConflict},
      {"given_same", kRaises, kPerson},
      {"given_near", kEither, kPerson},
      {"given_doubt", kLowers, kPerson},  // How loosely near given names are linked.
      {"given_differs", kLowers, kPerson},
      {"middle_same", kRaises, kPerson},
      {"middle_differs", kLowers, kPerson},
      {"family_same", kRaises, kPerson},
      {"family_near", kEither, kPerson},
      {"family_differs", kLowers, kPerson},
      {"generation_missing", kLowers, kPerson},
      {"name_same", kRaises, kName},
      {"name_near", kEither, kName},
      {"name_longer", kLowers, kName},
      {"name_differs", kLowers, kName},
      {"legal_form_differs", kLowers, kName},
      {"contrast", kLowers, kName},
      {"numbering_missing", kLowers, kName},
      {"address_same", kRaises, kAddress},
      {"address_near", kRaises, kAddress},
      {"address_differs", kLowers, kAddress},
      {"house_same", kRaises, kAddress},
      {"house_differs", kLowers, kAddress},
      {"flat_same", kRaises, kAddress},
      {"flat_missing", kLowers, kAddress},
      {"postcode_same", kRaises, kAddress},
      {"postcode_differs", kLowers, kAddress},
      {"place_same", kRaises, kAddress},
      {"place_differs", kLowers, kAddress},
      {"phone_same", kRaises, kContact},
      {"phone_near", kEither, kContact},
      {"phone_differs", kLowers, kContact},
      {"email_same", kRaises, kContact},
      {"email_near", kEither, kContact},
      {"email_differs", kLowers, kContact},
      {"code_same", kRaises, kContact},
      {"code_near", kEither, kContact},
      {"code_differs", kLowers, kContact},
      {"date_same", kRaises, kDate},
      {"date_near", kEither, kDate},
      {"date_differs", kLowers, kDate},
      {"year_same", kRaises, kDate},
      {"year_near", kEither, kDate},
      {"year_gap", kLowers, kDate},
      {"model_same", kRaises, kProduct},
      {"model_near", kLowers, kProduct},
      {"model_differs", kLowers, kProduct},
      {"model_missing", kLowers, kProduct},
      {"size_differs", kLowers, kProduct},
      {"variant", kLowers, kProduct},
      {"amounts", kEither, kProduct},
      {"amount_gap", kLowers, kProduct},

      // In a lookup, by what the table's own rows differ in.
      // Other columns differ, where many rows share a subject.
      {"likely_namesake", kLowers, kLeftOver},
      {"unique_subject", kRaises, kShared},  // The subjects agree, where few do.
      {"likely_sibling", kLowers, kLeftOver},  // The subjects differ a little, where many rows' do.

      // In a lookup, against the other candidates.
      // The input's words that a rival links and this row does not.
      {"rival_explains", kLowers, kRivals},
      {"rarest_rival_explains", kLowers, kRivals},  // The heaviest of them.
      // Those that the winner links and the runner-up does not.
      {"sole_explains", kRaises, kRivals},
      {"lead", kRaises, kRivals},  // The winner's lead in score.
      {"rivalry", kLowers, kRivals},  // Minus the log of its share.
      {"crowd", kLowers, kRivals},  // How many candidates are near it.

      // In grouping, what the table itself teaches.
      {"prior", kRaises},  // The pair's score by itself.
      {"match_odds", kRaises},  // Its log-odds by Fellegi and Sunter.
      {"agreement", kRaises},  // The same against other near pairs, not random ones.
      {"rarest_conflict", kRaises},  // How seldom duplicates agree as little as its worst column.
      {"tolerated_conflict"},  // A conflict of a sort that this table's duplicates have.
      {"subject_frequency"},  // The log of the number of records with the subject of both.
      // The subjects are alike, in a table with many rows for each.
      {"recurring_subject", kRaises},
      {"duplicate_rate", kRaises},  // The log of the duplicate pairs for each record.
      {"behind_best", kLowers},  // How far the pair trails the best pair of either record.
      {"behind_second"},  // And the best pair of the other.
      {"common_neighbours", kRaises},  // The share of their duplicates that the two have in common.
      {"fewer_duplicates"},  // The other duplicates of the record that has fewer.
      // clang-format on
  });
}();

// kSignals.size() if there is no such signal.
constexpr size_t FindSignal(std::string_view name) {
  return std::ranges::find(kSignals, name, &SignalInfo::name) - kSignals.begin();
}

// A signal's name, checked and looked up as the program is compiled.
struct Signal {
  // NOLINTNEXTLINE(google-explicit-constructor)
  consteval Signal(const char* name) : index(FindSignal(name)) {
    static_cast<void>(kSignals.at(index));
  }

  size_t index;
};

// A value for each signal, or a weight for each.
struct Signals {
  static constexpr size_t kLanes = 8;

  float& operator[](Signal signal) { return values[signal.index]; }
  float operator[](Signal signal) const { return values[signal.index]; }

  float Dot(const Signals& other) const {
    std::array<float, kLanes> sums{};  // Separate sums, so that the compiler may use vectors.
    for (size_t i = 0; i < values.size(); i += kLanes) {
      for (size_t lane = 0; lane < kLanes; ++lane)
        sums[lane] += values[i + lane] * other.values[i + lane];
    }
    float sum = 0;
    for (const float part : sums) sum += part;
    return sum;
  }

  std::array<float, (kSignals.size() + kLanes - 1) / kLanes * kLanes> values{};
};

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_SIGNALS_H_
