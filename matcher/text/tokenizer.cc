#include "matcher/text/tokenizer.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <span>

#include "matcher/lists/lists.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

int BracketStep(char16_t c) {
  if (c == u'(' || c == u'[') return 1;
  return c == u')' || c == u']' ? -1 : 0;
}

void MarkCodes(std::span<Word> words) {
  constexpr size_t kShortestCode = 4;
  constexpr size_t kShortestSerial = 7;
  for (size_t begin = 0, end = 0; begin < words.size(); begin = end) {
    size_t digits = 0;
    size_t letters = 0;
    do {
      const Spelling& spelling = words[end].spelling;
      if (spelling.script == Script::kNumber) digits += spelling.length;
      if (spelling.script == Script::kAlphabet) letters += spelling.length;
    } while (++end < words.size() && words[end].has(Word::kJoined));
    if (digits == 0 || digits + letters < (letters > 0 ? kShortestCode : kShortestSerial)) continue;
    for (Word& word : words.subspan(begin, end - begin)) word.flags |= Word::kCode;
  }
}

// The modern Japanese form of an old or variant character.
char16_t ModernKanji(char16_t kanji) {
  static const auto modern = [] {
    absl::flat_hash_map<char16_t, char16_t> forms;
    for (const auto& line : LinesOf(WordList::kOldKanji)) {
      for (const std::string_view entry : line) {
        const icu::UnicodeString pair = icu::UnicodeString::fromUTF8(entry);
        if (pair.length() == 2) forms[pair[0]] = pair[1];
      }
    }
    return forms;
  }();
  const auto found = modern.find(kanji);
  return found == modern.end() ? kanji : found->second;
}

}  // namespace

Tokenizer::Tokenizer(const TextOptions& options)
    : normalizer_(options), reads_numbers_(options.numerals != Numerals::kNeither) {}

size_t Tokenizer::ReadLetters(size_t begin) {
  constexpr size_t kLongestCharacter = 3;
  const std::u16string_view symbols = text_.symbols;
  const Script script = text_.scripts[begin];
  const size_t enough = script == Script::kHan ? 1 : kMaxWordLength - kLongestCharacter;
  const size_t limit = std::min(symbols.size(), begin + kMaxWordLength);
  size_t end = begin + 1;
  while (end < limit && text_.scripts[end] == script &&
         (end - begin < enough || !StartsCharacter(symbols[end]))) {
    ++end;
  }
  if (symbols[end - 1] == u' ') --end;  // Where white space is no delimiter.
  const bool is_sharp = end == begin + 1 && script == Script::kAlphabet &&
                        symbols.substr(end).starts_with(u'#') &&
                        (end + 1 == symbols.size() || text_.scripts[end + 1] == Script::kDelimiter);
  if (is_sharp) ++end;
  spellings_.append(symbols.substr(begin, end - begin));
  if (script == Script::kHan) spellings_.back() = ModernKanji(spellings_.back());
  return end;
}

bool Tokenizer::Read(std::string_view value) {
  value_ = value;
  is_split_ = false;
  return normalizer_.Normalize(value, text_);
}

void Tokenizer::Split(size_t begin) {
  is_split_ = true;
  words_.clear();
  extents_.clear();
  spellings_.clear();
  spellings_.reserve(4 * text_.size());  // So that no word's text moves.

  int brackets = 0;
  bool joined = false;
  for (size_t at = begin; at < text_.size();) {
    const char16_t symbol = text_.symbols[at];
    if (text_.scripts[at] == Script::kDelimiter || symbol == u' ') {
      brackets = std::max(0, brackets + BracketStep(symbol));
      joined = joined && symbol == u'-';
      ++at;
      continue;
    }
    const size_t start = spellings_.size();
    size_t end = reads_numbers_ ? ReadNumber(text_, at, spellings_) : at;
    const Script script = end > at ? Script::kNumber : text_.scripts[at];
    if (end == at) end = ReadLetters(at);

    const std::u16string_view text = std::u16string_view(spellings_).substr(start);
    words_.push_back({.spelling = Spelling::Bare(text, script),
                      .hash = HashOf(text),
                      .flags = static_cast<uint8_t>((brackets > 0 ? Word::kBracketed : 0) |
                                                    (joined ? Word::kJoined : 0))});
    extents_.push_back({static_cast<uint32_t>(at), static_cast<uint32_t>(end)});
    joined = true;
    at = end;
  }
  MarkCodes(words_);
}

std::string_view Tokenizer::Source(Extent extent) const {
  const size_t begin = text_.sources[extent.begin];
  // One character can give several symbols, and so several words.
  size_t after = extent.end;
  while (after < text_.size() && text_.sources[after] == text_.sources[extent.end - 1]) ++after;
  const size_t end =
      after < text_.size() ? text_.sources[after] : value_.find_last_not_of(" \t\r\n") + 1;
  return value_.substr(begin, end - begin);
}

}  // namespace akin
