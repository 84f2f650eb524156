#include "cleanse/run/parameters.h"

#include "absl/strings/str_split.h"

namespace akin::cleanse {

std::vector<std::string> Items(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    for (const absl::string_view item : absl::StrSplit(list, ',')) items.emplace_back(item);
  }
  return items;
}

std::pair<std::string, std::string> SplitAlias(const std::string& item) {
  const size_t equals = item.find('=');
  if (equals == std::string::npos) return {item, item};
  return {item.substr(0, equals), item.substr(equals + 1)};
}

bool NamesTable(const std::string& value) {
  return value == "-" || value.find_first_of("./:") != std::string::npos;
}

}  // namespace akin::cleanse
