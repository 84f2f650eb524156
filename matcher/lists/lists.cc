#include "matcher/lists/lists.h"

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace akin {
namespace {

using std::string_view_literals::operator""sv;

// In the order of WordList.
constexpr std::array kFiles = {
#include "address-words.txt.inc"
    ,
#include "contrasts.txt.inc"
    ,
#include "female-names.txt.inc"
    ,
#include "headers.txt.inc"
    ,
#include "korean-districts.txt.inc"
    ,
#include "korean-former-districts.txt.inc"
    ,
#include "korean-name-syllables.txt.inc"
    ,
#include "korean-provinces.txt.inc"
    ,
#include "korean-surnames.txt.inc"
    ,
#include "legal-forms.txt.inc"
    ,
#include "male-names.txt.inc"
    ,
#include "name-spellings.txt.inc"
    ,
#include "nicknames.txt.inc"
    ,
#include "old-kanji.txt.inc"
    ,
#include "organisation-words.txt.inc"
    ,
#include "person-titles.txt.inc"
    ,
#include "placeholders.txt.inc"
    ,
#include "product-variants.txt.inc"
    ,
#include "regions.txt.inc"
    ,
#include "securities.txt.inc"
    ,
#include "street-types.txt.inc"
    ,
#include "surnames.txt.inc"
    ,
#include "unit-words.txt.inc"
    ,
#include "units.txt.inc"
};

}  // namespace

std::vector<std::vector<std::string_view>> LinesOf(WordList list) {
  const std::string_view file = kFiles.at(static_cast<size_t>(list));
  std::vector<std::vector<std::string_view>> lines;
  for (const absl::string_view line :
       absl::StrSplit(absl::string_view(file.data(), file.size()), '\n', absl::SkipWhitespace())) {
    if (line.front() == '#') continue;
    std::vector<std::string_view>& entries = lines.emplace_back();
    for (absl::string_view entry : absl::StrSplit(line, ',', absl::SkipWhitespace())) {
      entry = absl::StripAsciiWhitespace(entry);
      entries.emplace_back(entry.data(), entry.size());
    }
  }
  return lines;
}

}  // namespace akin
