// What akin knows of names, firms and addresses: the text files of this folder, compiled in.
//
// A file has entries between commas, and comments after #. Its first lines say what a line means.

#ifndef AKIN_MATCHER_LISTS_LISTS_H_
#define AKIN_MATCHER_LISTS_LISTS_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace akin {

enum class WordList : uint8_t {
  kAddressWords,
  kContrasts,
  kFemaleNames,
  kHeaders,
  kKoreanDistricts,
  kKoreanFormerDistricts,
  kKoreanNameSyllables,
  kKoreanProvinces,
  kKoreanSurnames,
  kLegalForms,
  kMaleNames,
  kNameSpellings,
  kNicknames,
  kOldKanji,
  kOrganisationWords,
  kPersonTitles,
  kPlaceholders,
  kProductVariants,
  kRegions,
  kSecurities,
  kStreetTypes,
  kSurnames,
  kUnitWords,
  kUnits,
};

// The entries of each line, in UTF-8.
std::vector<std::vector<std::string_view>> LinesOf(WordList list);

}  // namespace akin

#endif  // AKIN_MATCHER_LISTS_LISTS_H_
