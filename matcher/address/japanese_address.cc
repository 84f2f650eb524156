// Japanese addresses: 東京都武蔵野市中町三丁目3番6号 山田ビル2階.

#include <algorithm>
#include <array>

#include "matcher/address/readers.h"

namespace akin {

void ReadJapaneseAddress(Tokenizer& value, WordWriter& out) {
  // 三丁目3番6号, 3丁目3-6 and 3-3-6 are one address, so a number's place in the run says what it
  // is.
  constexpr std::array kNumbered = {Part::kChome, Part::kLot, Part::kHouse, Part::kUnit};
  // Small links within names, which are written in several ways or left out: 霞が関, 霞ヶ関, 大字.
  constexpr std::u16string_view kLinks = u"ケヶカノツッ之字〒";
  const std::span<const Word> words = value.words();
  const auto text_at = [&](size_t i) { return i < words.size() ? words[i].text() : u""; };
  size_t numbers = 0;
  bool in_details = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::u16string_view text = words[i].text();
    if (!words[i].is_number()) {
      const bool is_link =
          (text.size() <= 2 && kLinks.find(text[0]) != std::u16string_view::npos) ||
          (text == u"大" && text_at(i + 1) == u"字");
      in_details = in_details || (numbers > 0 && !is_link);
      out.Copy(i, is_link ? Part::kNoise : in_details ? Part::kBuilding : Part::kTown);
    } else if (i <= 1 && text.size() == 8 && text[3] == u'-') {
      out.Copy(i, Part::kPostcode);
    } else if (text_at(i + 1) == u"階" || text.ends_with(u'f')) {
      out.Replace(i, 1, text.substr(0, text.find(u'f')), Part::kFloor);
    } else if (numbers == 0 &&
               (text_at(i + 1) == u"条" || text_at(i + 1) == u"線" || text_at(i + 1) == u"町")) {
      out.Copy(i, Part::kTown);
    } else {
      for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find(u'-', begin), text.size());
        const Part part =
            in_details ? Part::kUnit : kNumbered[std::min(numbers++, kNumbered.size() - 1)];
        std::u16string number(text.substr(begin, end - begin));
        if (!number.empty())
          out.Replace(i, 1, part == Part::kChome ? number + u'丁' : number, part);
      }
    }
  }
}

}  // namespace akin
