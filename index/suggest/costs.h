// What counts against a suggestion. A row's costs are added, and the cheapest row comes first.

#ifndef AKIN_INDEX_SUGGEST_COSTS_H_
#define AKIN_INDEX_SUGGEST_COSTS_H_

namespace akin::suggest {

// In hundredths, so that sums are exact.
using Cost = int;

namespace cost {

// -- Of how the text is read.

inline constexpr Cost kMissingSpace = 30;
// A few letters from the middle of a typed word are a word, as they often are by chance.
inline constexpr Cost kScrap = 35;
inline constexpr Cost kExtraSpace = 30;
inline constexpr Cost kAlias = 25;
// 12 is taken for 120: while it is being typed, and once it is finished.
inline constexpr Cost kNumberGoesOn = 25;
inline constexpr Cost kNumberCutShort = 150;
inline constexpr Cost kWrongKeyboard = 200;
inline constexpr Cost kTypo = 200;
// Words are left out of the text: once, and then for each number or character, and each other word.
inline constexpr Cost kOmission = 250;
inline constexpr Cost kOmittedShortWord = 70;
inline constexpr Cost kOmittedWord = 220;

// -- Of where the words are in the row.

// The row's word is longer than the typed one: while that is being typed, and once it is finished.
inline constexpr Cost kWordGoesOn = 2;
inline constexpr Cost kWordCutShort = 12;
inline constexpr Cost kInsideWord = 35;
// The first typed word is not in the first value, and does not start its value.
inline constexpr Cost kLaterValue = 8;
inline constexpr Cost kLateStart = 25;
// A typed word does not follow the one before: it starts another value, is farther on, or is back.
inline constexpr Cost kOtherValue = 10;
inline constexpr Cost kGap = 20;
inline constexpr Cost kBackwards = 35;
// For each word that is not typed, of the values that have one that is; and at most.
inline constexpr Cost kUntypedWord = 4;
inline constexpr Cost kUntypedWords = 40;

// A reading is not tried if it alone costs this much more than the best row so far.
inline constexpr Cost kMargin = 60;

}  // namespace cost
}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_COSTS_H_
