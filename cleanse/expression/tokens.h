// SQL, cut into tokens as SQLite cuts it.

#ifndef AKIN_CLEANSE_EXPRESSION_TOKENS_H_
#define AKIN_CLEANSE_EXPRESSION_TOKENS_H_

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace akin::cleanse {

struct Token {
  enum class Kind : uint8_t { kWord, kQuotedName, kText, kBlob, kNumber, kSymbol, kEnd };

  // Whether it is one of these keywords or symbols, in any case.
  bool Is(std::initializer_list<std::string_view> spellings) const;
  bool is_name() const { return kind == Kind::kWord || kind == Kind::kQuotedName; }
  // Without its quotes.
  std::string Name() const;

  Kind kind = Kind::kEnd;
  std::string_view text;
};

// Views of `sql`, without its comments. The last is kEnd. It takes any text, valid or not.
std::vector<Token> Tokenize(std::string_view sql);

// `text` as a literal, with ', or as a name, with ".
std::string Quoted(std::string_view text, char quote);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_TOKENS_H_
