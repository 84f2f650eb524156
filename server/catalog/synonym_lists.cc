#include "server/catalog/synonym_lists.h"

#include <array>
#include <span>

#include "absl/strings/str_split.h"
#include "base/status.h"

namespace akin {
namespace {

using std::string_view_literals::operator""sv;

struct List {
  std::string_view name;
  // A header, and no quoted values.
  std::string_view csv;
};

constexpr std::array kLists = {
    List{
        "companies",
#include "companies.csv.inc"
    },
    List{
        "english-addresses",
#include "english-addresses.csv.inc"
    },
    List{
        "korean-addresses",
#include "korean-addresses.csv.inc"
    },
};

std::vector<SynonymSet> Parse(std::string_view csv) {
  const std::vector<std::string> lines = absl::StrSplit(std::string(csv), '\n', absl::SkipEmpty());
  std::vector<SynonymSet> sets;
  for (const std::string& session : std::span(lines).subspan(1)) {
    sets.push_back(absl::StrSplit(session, ','));
  }
  return sets;
}

}  // namespace

absl::StatusOr<std::vector<SynonymSet>> SynonymList(std::string_view name) {
  std::string known;
  for (const List& list : kLists) {
    if (list.name == name) return Parse(list.csv);
    known.append(known.empty() ? "" : ", ").append(list.name);
  }
  return Invalid("there is no built-in synonym list \"{}\". The lists are: {}.", name, known);
}

}  // namespace akin
