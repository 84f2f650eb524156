#include "cleanse/run/parameters.h"

#include "absl/strings/str_replace.h"

namespace akin::cleanse {
namespace {

// A separator that follows a backslash is part of a name, as in "Name\, full". Gives the size of
// `text` if there is no other.
size_t FindSeparator(const std::string& text, char separator, size_t from = 0) {
  while (from < text.size() && (text[from] != separator || (from > 0 && text[from - 1] == '\\'))) {
    ++from;
  }
  return from;
}

std::string Unescaped(const std::string& text, char separator) {
  return absl::StrReplaceAll(text, {{std::string{'\\', separator}, std::string{separator}}});
}

}  // namespace

std::vector<std::string> Items(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    for (size_t start = 0; start <= list.size();) {
      const size_t end = FindSeparator(list, ',', start);
      items.push_back(Unescaped(list.substr(start, end - start), ','));
      start = end + 1;
    }
  }
  return items;
}

std::pair<std::string, std::string> SplitAlias(const std::string& item) {
  const size_t equals = FindSeparator(item, '=');
  const std::string left = Unescaped(item.substr(0, equals), '=');
  return {left, equals == item.size() ? left : Unescaped(item.substr(equals + 1), '=')};
}

bool NamesTable(const std::string& value) {
  return value == "-" || value.find_first_of("./:") != std::string::npos;
}

}  // namespace akin::cleanse
