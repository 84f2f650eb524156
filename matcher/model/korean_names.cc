#include "matcher/model/korean_names.h"

#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <string_view>

#include "base/edit_distance.h"

namespace akin {
namespace {

// The commonest, which nearly all Koreans have.
constexpr std::u16string_view kSurnames =
    u"김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민나진지엄채원"
    u"천방공현함변염여추도소";
// What the names of places end in.
constexpr std::u16string_view kKindsOfPlace = u"동리면읍구군시도로길역";

bool IsPersonal(const Spelling& word) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString name = icu::Normalizer2::getNFCInstance(error)->normalize(
      icu::UnicodeString(word.data, word.length), error);
  return name.length() == 3 && kSurnames.find(name[0]) != std::u16string_view::npos &&
         kKindsOfPlace.find(name[2]) == std::u16string_view::npos;
}

}  // namespace

bool AreTwoKoreanNames(const Spelling& a, const Spelling& b) {
  if (a.script != Script::kHangul) return false;
  return EditDistance(a.text(), b.text()) > 1 || (IsPersonal(a) && IsPersonal(b));
}

}  // namespace akin
