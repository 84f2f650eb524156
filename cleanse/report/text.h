// How results are spelled.

#ifndef AKIN_CLEANSE_REPORT_TEXT_H_
#define AKIN_CLEANSE_REPORT_TEXT_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace akin::cleanse {

// A score from 0 to 1, with four decimals. The text lives as long as the program.
std::string_view ScoreText(double score);

// "1,200".
std::string Number(uint64_t number);

// "1 row", "1,200 rows", "2 entities".
std::string Count(uint64_t count, std::string_view noun);

// "4.25 s", "3 min 20 s", "2 h 5 min". Only the first has decimals.
std::string Duration(double seconds, int decimals);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_REPORT_TEXT_H_
