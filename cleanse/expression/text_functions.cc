#include <unicode/brkiter.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "cleanse/expression/call.h"
#include "cleanse/expression/functions.h"

namespace akin::cleanse {
namespace {

// As a reader sees them: a letter with its accents is one, and so is a syllable of several jamo.
std::vector<icu::UnicodeString> Characters(const icu::UnicodeString& text) {
  UErrorCode error = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), error));
  breaks->setText(text);
  std::vector<icu::UnicodeString> characters;
  characters.reserve(text.length());
  for (int start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; start = end) {
    characters.push_back(text.tempSubStringBetween(start, end));
  }
  return characters;
}

template <bool kDigitsOnly>
void Mask(const FunctionCall& call) {
  if (call.Type(0) == SQLITE_NULL) return;
  const auto kept = [&](size_t i) -> int64_t {
    return i < call.arguments.size() ? std::max(sqlite3_value_int(call.arguments[i]), 0) : 0;
  };
  const auto counts = [](const icu::UnicodeString& character) {
    return !kDigitsOnly || u_isdigit(character.char32At(0));
  };
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(call.Text(0));
  const std::vector<icu::UnicodeString> characters = Characters(text);
  const int64_t from = kept(1);
  const int64_t to = std::ranges::count_if(characters, counts) - kept(2);
  const bool too_short = from >= to;  // Nothing would be hidden, so all is.

  std::string masked;
  int64_t position = 0;
  for (const icu::UnicodeString& character : characters) {
    if (counts(character) && (too_short || (position >= from && position < to))) {
      masked += '*';
    } else {
      character.toUTF8String(masked);
    }
    position += counts(character);
  }
  call.GiveText(masked);
}

template <bool kUpper>
void ChangeCase(const FunctionCall& call) {
  if (call.Type(0) == SQLITE_NULL) return;
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(call.Text(0));
  const icu::Locale& neutral = icu::Locale::getRoot();
  std::string changed;
  call.GiveText((kUpper ? text.toUpper(neutral) : text.toLower(neutral)).toUTF8String(changed));
}

}  // namespace

void AddTextFunctions(sqlite3* database) {
  for (const int arguments : {1, 2, 3}) {
    Define<Mask<false>>(database, "mask", arguments);
    Define<Mask<true>>(database, "mask_digits", arguments);
  }
  Define<ChangeCase<true>>(database, "upper", 1);
  Define<ChangeCase<false>>(database, "lower", 1);
}

}  // namespace akin::cleanse
