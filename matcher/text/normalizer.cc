#include "matcher/text/normalizer.h"

#include <unicode/normalizer2.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <memory>
#include <tuple>
#include <utility>

namespace akin {
namespace {

constexpr char32_t kVoicingMark = 0x3099;
constexpr char32_t kSemiVoicingMark = 0x309A;

std::u32string CodePoints(const icu::UnicodeString& text) {
  std::u32string points;
  for (int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    points.push_back(text.char32At(i));
  }
  return points;
}

bool IsIn(char32_t c, uint32_t categories) {
  return (U_GET_GC_MASK(static_cast<UChar32>(c)) & categories) != 0;
}

UScriptCode UnicodeScript(char32_t c) {
  UErrorCode error = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(c), &error);
}

// The marks of Thai or Devanagari are vowels, and Japanese voicing marks change the word.
bool IsAccent(char32_t c) {
  if (!IsIn(c, U_GC_MN_MASK) || c == kVoicingMark || c == kSemiVoicingMark) return false;
  const UScriptCode script = UnicodeScript(c);
  return script == USCRIPT_INHERITED || script == USCRIPT_HEBREW || script == USCRIPT_ARABIC;
}

// Letters such as "ł" and "ø" have an accent that Unicode does not decompose.
std::u32string PlainLatin(char32_t c) {
  constexpr char32_t kFirst = 0xC0;
  constexpr char32_t kEnd = 0x250;
  if (c < kFirst || c >= kEnd || !IsIn(c, U_GC_L_MASK)) return {c};
  static const auto plain = [] {
    UErrorCode error = U_ZERO_ERROR;
    const std::unique_ptr<icu::Transliterator> to_ascii(
        icu::Transliterator::createInstance("Latin-ASCII", UTRANS_FORWARD, error));
    std::array<std::u32string, kEnd - kFirst> table;
    for (char32_t letter = kFirst; letter < kEnd; ++letter) {
      icu::UnicodeString text(static_cast<UChar32>(letter));
      to_ascii->transliterate(text);
      table[letter - kFirst] = CodePoints(text);
    }
    return table;
  }();
  return plain[c - kFirst];
}

std::u32string Decompose(char32_t character, const Distinctions& distinguish) {
  const auto c = static_cast<UChar32>(character);
  if (u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0) return {};
  const int32_t type = u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE);
  icu::UnicodeString text(c);
  if (distinguish.width && (type == U_DT_WIDE || type == U_DT_NARROW)) {
    return CodePoints(distinguish.letter_case ? text : text.foldCase());
  }
  UErrorCode error = U_ZERO_ERROR;
  if (!distinguish.letter_case) {
    text = icu::Normalizer2::getNFKCCasefoldInstance(error)->normalize(text, error);
  }
  return CodePoints(icu::Normalizer2::getNFKDInstance(error)->normalize(text, error));
}

std::u32string Fold(char32_t character, const Distinctions& distinguish) {
  constexpr char32_t kToKatakana = U'ア' - U'あ';
  constexpr char32_t kFractionSlash = 0x2044;
  // So that 318½ is 318 1/2, and not 3181/2.
  const bool is_fraction = u_getIntPropertyValue(static_cast<UChar32>(character),
                                                 UCHAR_DECOMPOSITION_TYPE) == U_DT_FRACTION;
  std::u32string folded = is_fraction ? U" " : U"";
  for (const char32_t c : Decompose(character, distinguish)) {
    const bool wide = c >= 0xFF00 && c <= 0xFFEF;  // Left by Decompose only if width counts.
    if (u_isUWhiteSpace(static_cast<UChar32>(c)) != 0) {
      folded += U' ';
    } else if (c == kFractionSlash) {
      folded += U'/';
    } else if (IsIn(c, U_GC_ND_MASK) && !wide) {
      folded += static_cast<char32_t>(U'0' + u_charDigitValue(static_cast<UChar32>(c)));
    } else if (!distinguish.kana && ((c >= U'ぁ' && c <= U'ゖ') || c == U'ゝ' || c == U'ゞ')) {
      folded += c + kToKatakana;
    } else if (distinguish.accents) {
      folded += c;
    } else if (!IsAccent(c)) {
      folded += PlainLatin(c);
    }
  }
  return folded;
}

Script ScriptOf(char32_t c) {
  if (IsIn(c, U_GC_ND_MASK)) return Script::kNumber;
  if (c == kVoicingMark || c == kSemiVoicingMark || c == U'ー') return Script::kKana;
  switch (UnicodeScript(c)) {
    case USCRIPT_HANGUL:
      return Script::kHangul;
    case USCRIPT_HAN:
      return Script::kHan;
    case USCRIPT_HIRAGANA:
    case USCRIPT_KATAKANA:
      return Script::kKana;
    default:
      return Script::kAlphabet;
  }
}

}  // namespace

Normalizer::Normalizer(TextOptions options) : options_(std::move(options)) {
  for (const char32_t c :
       CodePoints(icu::UnicodeString::fromUTF8(options_.delimiters.value_or("")))) {
    const std::u32string folded = Fold(c, options_.distinguish);
    if (!folded.empty()) delimiters_ += folded.front();
  }
  for (char32_t c = 0; c < ascii_.size(); ++c) {
    if (const Symbols symbols = Translate(c); !symbols.empty()) ascii_[c] = symbols.front();
  }
}

bool Normalizer::IsDelimiter(char32_t folded) const {
  if (options_.delimiters) return delimiters_.find(folded) != std::u32string::npos;
  return IsIn(folded, U_GC_P_MASK | U_GC_CC_MASK) ||
         std::u32string_view(U" <>|^").find(folded) != std::u32string_view::npos;
}

Normalizer::Symbols Normalizer::Translate(char32_t character) const {
  Symbols symbols;
  for (const char32_t c : Fold(character, options_.distinguish)) {
    if (options_.ignore_symbols && IsIn(c, U_GC_P_MASK | U_GC_S_MASK)) continue;
    Script script = IsDelimiter(c) ? Script::kDelimiter : ScriptOf(c);
    if (script == Script::kNumber && options_.numerals == Numerals::kNeither) {
      script = Script::kAlphabet;
    }
    const icu::UnicodeString units(static_cast<UChar32>(c));
    const uint8_t combining_class = units.length() == 1 ? u_getCombiningClass(units[0]) : 0;
    for (int32_t i = 0; i < units.length(); ++i) {
      symbols.push_back({units[i], script, combining_class});
    }
  }
  return symbols;
}

const Normalizer::Symbols& Normalizer::Learn(char32_t character) {
  const size_t page = character / std::tuple_size_v<Page>;
  if (page >= pages_.size()) pages_.resize(page + 1);
  if (pages_[page] == nullptr) pages_[page] = std::make_unique<Page>();
  (*pages_[page])[character % std::tuple_size_v<Page>] = others_.size();
  return others_.emplace_back(Translate(character));
}

inline const Normalizer::Symbols& Normalizer::SymbolsOf(char32_t character) {
  const size_t page = character / std::tuple_size_v<Page>;
  const bool has_page = page < pages_.size() && pages_[page] != nullptr;
  const uint32_t place = has_page ? (*pages_[page])[character % std::tuple_size_v<Page>] : 0;
  return place != 0 ? others_[place] : Learn(character);
}

inline void Normalizer::MakeRoom(size_t symbols) {
  if (symbols <= symbols_.size()) return;
  symbols_.resize(2 * symbols);
  scripts_.resize(2 * symbols);
  sources_.resize(2 * symbols);
}

// Puts a mark in canonical order among the marks before it.
void Normalizer::OrderMark(size_t at, uint8_t combining_class) {
  constexpr size_t kLongestRun = 30;  // As in Unicode's stream-safe format.
  const size_t first = at >= kLongestRun ? at + 1 - kLongestRun : 1;
  for (; at >= first && u_getCombiningClass(symbols_[at - 1]) > combining_class; --at)
    std::swap(symbols_[at - 1], symbols_[at]);
}

bool Normalizer::Normalize(std::string_view text, NormalText& out) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  out = {};
  size_t size = 0;
  char16_t previous = u' ';
  // Writing a script could change any pointer, for all that the compiler knows, so these are
  // copies.
  char16_t* symbols = nullptr;
  Script* scripts = nullptr;
  uint32_t* sources = nullptr;
  const auto make_room = [&](size_t more) {
    MakeRoom(size + more);
    std::tie(symbols, scripts, sources) =
        std::tuple(symbols_.data(), scripts_.data(), sources_.data());
  };
  const auto append = [&](Symbol symbol, size_t source) {
    symbols[size] = symbol.unit;
    scripts[size] = symbol.script;
    sources[size] = source;
    size += symbol.unit == u' ' && previous == u' ' ? 0 : 1;
    previous = symbol.unit;
  };
  make_room(text.size());
  for (size_t next = 0; next < text.size();) {
    const size_t source = next;
    if (bytes[next] < ascii_.size()) {
      if (const std::optional<Symbol>& symbol = ascii_[bytes[next++]]) append(*symbol, source);
      continue;
    }
    UChar32 character = 0;
    U8_NEXT(bytes, next, text.size(), character);
    if (character < 0) return false;
    const Symbols& found = SymbolsOf(character);
    if (found.size() > next - source) make_room(found.size() + text.size() - next);
    for (const Symbol symbol : found) {
      append(symbol, source);
      if (symbol.combining_class != 0) OrderMark(size - 1, symbol.combining_class);
    }
  }
  if (size > 0 && previous == u' ') --size;
  out = {{symbols, size}, {scripts, size}, {sources, size}};
  return true;
}

}  // namespace akin
