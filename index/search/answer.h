// What a lookup takes and gives. Scores are rounded to four decimals before any limit applies.

#ifndef AKIN_INDEX_SEARCH_ANSWER_H_
#define AKIN_INDEX_SEARCH_ANSWER_H_

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/defaults.h"
#include "base/rows.h"

namespace akin {

inline constexpr int kMaxMatches = 1000;

// Up to this many records, a table can afford the farthest search for every row.
inline constexpr size_t kSmallTable = 100'000;

inline double RoundScore(double score) { return std::round(score * 1e4) / 1e4; }

// The reference row that has `value` in `column`.
struct RowChoice {
  std::string column;
  std::string value;
};

// What is known of a reference row, beside its text.
struct RowIdentity {
  // Rows of one entity do not compete, and only the best of them is given. 0 stands for none.
  uint64_t entity = 0;
  // The row takes no part in the lookup.
  bool is_ruled_out = false;
};

struct LookupOptions {
  // The least similarity of the row.
  std::optional<double> threshold;
  // The least similarity of each of Definition::columns. Empty for no limits.
  std::vector<double> column_thresholds;
  // With neither this nor `threshold`, an input whose best candidate is implausible has no match.
  std::optional<double> min_confidence;
  // The least confidence of a kMatch.
  double accept = kDefaultAccept;
  // 1 to kMaxMatches.
  int max_matches = 1;
  // Gives further matches only if the search for the best one met them, and they are not hopeless
  // or there are thresholds. It then costs no more than one match does.
  bool rivals_only = false;
  // Compares with every row instead of searching the index.
  bool exhaustive = false;
  // Tests lower it, to search a small table as a large one is.
  size_t small_table = kSmallTable;
  // Whether to fill in Match::rest, Match::details and Match::explanation.
  bool rest = false;
  bool detail = false;
  bool explain = false;
  // The answer is this row and no other, however unlikely it is, with its explanation.
  std::optional<RowChoice> against;
  // Optional. It is called from any thread.
  std::function<RowIdentity(Row)> identify;
};

enum class Verdict : uint8_t { kNone, kReview, kMatch };

struct Explanation {
  // Words as they were typed. A word that was left over has an empty partner and `how`.
  struct Pair {
    std::string input_column;
    std::string input;
    std::string reference_column;
    std::string reference;
    std::string how;  // "equal", "typo", "abbreviation"...
    double similarity = 0;
  };
  // What one sort of evidence added to the log-odds of the match.
  struct Contribution {
    std::string signal;  // "rare words in common"...
    // Of the measurement of that sort which counted most.
    double value = 0;
    double log_odds = 0;
  };
  struct Rival {
    Row row;
    double similarity = 0;
    double confidence = 0;
  };

  // In plain words, the weightiest first: "house numbers differ: 55, 23".
  std::vector<std::string> reasons;
  std::vector<Pair> pairs;
  // Largest first. Empty for an exact copy, which is sure without any weighing.
  std::vector<Contribution> contributions;
  // The likeliest other row.
  std::optional<Rival> rival;
};

struct Match {
  // All of the reference row's cells. Points into the index.
  Row row;
  double similarity = 0;
  double confidence = 0;
  Verdict verdict = Verdict::kReview;
  // For each fuzzy column, in order.
  std::vector<double> column_similarities;
  // For each fuzzy column: the input's words that this row does not account for, as typed.
  std::vector<std::string> rest;
  // For each fuzzy column: the block, floor and flat of the input's address, as typed. Empty for a
  // column of another kind.
  std::vector<std::string> details;
  std::optional<Explanation> explanation;
  // 0 unless the index has entities.
  uint64_t entity = 0;
  // A person decided that the input means this row.
  bool decided = false;
};

// Best first. Empty means Verdict::kNone.
using Answer = std::vector<Match>;

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_ANSWER_H_
