#include "matcher/text/tokenizer.h"

#include <algorithm>
#include <span>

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

void MarkRepeats(std::span<const Word> earlier, std::span<Word> words) {
  constexpr size_t kMostRemembered = 64;
  earlier = earlier.first(std::min(earlier.size(), kMostRemembered));
  for (Word& word : words) {
    if (word.is_number() && !word.has(Word::kCode)) continue;
    if (std::ranges::find(earlier, word.hash, &Word::hash) != earlier.end()) {
      word.flags |= Word::kRepeated;
    }
  }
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
  spellings_.append(symbols.substr(begin, end - begin));
  return end;
}

bool Tokenizer::Append(std::string_view value, TokenizedRow& row) {
  if (!normalizer_.Normalize(value, text_)) return false;
  value_ = value;
  extents_.clear();
  spellings_.clear();
  spellings_.reserve(4 * text_.size());  // So that no word's text moves.

  const size_t first = row.words.size();
  int brackets = 0;
  bool joined = false;
  for (size_t at = 0; at < text_.size();) {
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
    row.words.push_back({.spelling = Spelling::Of(text, script),
                         .hash = HashOf(text),
                         .flags = static_cast<uint8_t>((brackets > 0 ? Word::kBracketed : 0) |
                                                       (joined ? Word::kJoined : 0)),
                         .column = static_cast<uint8_t>(row.fields.size())});
    extents_.push_back({static_cast<uint32_t>(at), static_cast<uint32_t>(end)});
    joined = true;
    at = end;
  }

  const std::span<Word> words = row.words;
  MarkCodes(words.subspan(first));
  MarkRepeats(words.first(first), words.subspan(first));
  row.fields.push_back(
      {.begin = static_cast<uint32_t>(first),
       .end = static_cast<uint32_t>(words.size()),
       .hash = extents_.empty() ? 0 : static_cast<uint32_t>(HashOf(normalised()))});
  return true;
}

std::string_view Tokenizer::Source(size_t first, size_t last) const {
  const size_t begin = text_.sources[extents_[first].begin];
  // One character can give several symbols, and so several words.
  const auto after = std::ranges::upper_bound(text_.sources, text_.sources[extents_[last].end - 1]);
  const size_t end = after != text_.sources.end() ? *after : value_.find_last_not_of(" \t\r\n") + 1;
  return value_.substr(begin, end - begin);
}

}  // namespace akin
