// How results are spelled.

#ifndef AKIN_CLIENT_CLI_TEXT_H_
#define AKIN_CLIENT_CLI_TEXT_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "akin/v1/matching.pb.h"

namespace akin::cli {

// A score from 0 to 1, with four decimals. The text lives as long as the program.
std::string_view ScoreText(double score);

// "match", "review" or "none".
std::string_view VerdictText(v1::Verdict verdict);

// "1 row", "2 rows".
std::string Count(size_t count, std::string_view noun);

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_TEXT_H_
