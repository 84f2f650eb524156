// The measurements that confidence is made from.

#ifndef AKIN_MATCHER_MODEL_SIGNALS_H_
#define AKIN_MATCHER_MODEL_SIGNALS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace akin {

// The weight of words is their rarity, in units of a word that only one row has. "Short" columns
// are those that are not free text. In grouping, the input is the row of a pair that says less.
inline constexpr auto kSignalNames = std::to_array<std::string_view>({
    "base",           // Always 1.
    "table_size",     // The rarity of a word that one row has, in tens of nats.
    "short_columns",  // The log of the number of short columns that both rows fill.
    "blank_columns",  // The share of columns that either leaves blank.

    // What the two rows share.
    "similarity",
    "cosine",            // Of their words, by weight.
    "input_covered",     // The share of the input's weight that is linked.
    "row_covered",       // The same for the row.
    "shared",            // The log of the weight of all links.
    "uniqueness",        // That weight itself, up to a limit.
    "rarest_shared",     // The heaviest link.
    "best_column",       // The most convincing short column.
    "same_words",        // No word is left over on either side.
    "input_head",        // The first word of the input's values is linked.
    "row_head",          // The same for the row.
    "input_tail",        // The last word of the input's values is linked.
    "code_shared",       // The heaviest code or long number that is wholly linked.
    "codes",             // The columns that have such a code.
    "free_text_shared",  // The weight linked in free text, which is often boilerplate.
    "moved",             // The weight linked across columns.
    "numbers_shared",    // The weight of linked numbers.

    // What is left over. Mere extra words on one side cost little; words on both sides cost much.
    "row_missed",            // The weight of the row's unlinked words.
    "rarest_row_missed",     // The heaviest of them.
    "rarest_input_missed",   // The same for the input, among words that some row has.
    "unknown_input_missed",  // And among words that none has.
    "input_gaps",            // The input's unlinked words that lie between linked ones.
    "substitution",          // The weight that is missed on both sides of a column.
    "only_filler_shared",    // Each side misses a word that outweighs any that they share.
    "word_swapped",          // The squared share of the columns that have two words in one place.
    "aside_conflict",        // The same, within brackets.
    "contained",             // In each short column, one value lies within the other.
    "extra_input_words",     // The input's missed weight, where the row lies within the input.
    "extra_row_words",       // The row's missed weight, where the input lies within the row.
    "renamed",               // One name of several columns is swapped, as within a household.
    "renamed_in_part",       // That name stands beside a shared one, as a given name does.
    "dirty_columns",         // The share of short columns that differ.

    // Doubtful links.
    "row_shortened",  // The row, which should be the fuller, has the shorter word.
    "typos",          // The share of the linked weight that typos leave in doubt.
    "loose_pieces",   // Pieces of words whose other pieces are unlinked.

    // Numbers.
    "number_conflicts",     // The columns whose numbers, or labels, are in conflict.
    "conflict_share",       // Those columns' share of the row, squared.
    "only_numbers_differ",  // That share, in rows that are otherwise alike: the house next door.
    "other_street",  // A word is swapped and a number is shared: the same house on another street.
    "number_cut",    // The row has only part of the input's number: 12 for 12-3.
    "input_numbers_missed",  // The input's unconfirmed numbers.
    "further_numbers",       // The same, where the whole row is linked: a flat or a floor.
    "numbers_misplaced",     // Linked numbers whose neighbours are not linked to each other.
    "amounts",               // The columns that hold a price or a size.
    "amount_gap",            // How far apart those are.

    // Against the other candidates.
    "rival_explains",         // The input's words that a rival links and this row does not.
    "rarest_rival_explains",  // The heaviest of them.
    "sole_explains",          // Those that the winner links and the runner-up does not.
    "lead",                   // The winner's lead in score.
    "rivalry",                // Minus the log of its share.
    "crowd",                  // How many candidates are near it.

    // In grouping, what the table itself teaches.
    "prior",              // The pair's score by fitted weights.
    "agreement",          // The learnt worth of how far each column agrees.
    "rarest_conflict",    // How seldom duplicates agree as little as in the pair's worst column.
    "duplicate_rate",     // The log of the duplicate pairs for each record.
    "behind_best",        // How far the pair trails the best pair of either record.
    "behind_second",      // And the best pair of the other.
    "common_neighbours",  // The share of their duplicates that the two have in common.
    "fewer_duplicates",   // The other duplicates of the record that has fewer.
});

// A signal's name, checked and looked up as the program is compiled.
struct Signal {
  consteval Signal(const char* name)  // NOLINT(google-explicit-constructor)
      : index(std::ranges::find(kSignalNames, name) - kSignalNames.begin()) {
    static_cast<void>(kSignalNames.at(index));
  }

  size_t index;
};

// A value for each signal, or a weight for each.
struct Signals {
  float& operator[](Signal signal) { return values[signal.index]; }
  float operator[](Signal signal) const { return values[signal.index]; }

  float Dot(const Signals& other) const {
    float sum = 0;
    for (size_t i = 0; i < values.size(); ++i) sum += values[i] * other.values[i];
    return sum;
  }

  std::array<float, kSignalNames.size()> values{};
};

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_SIGNALS_H_
