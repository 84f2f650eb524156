#include "index/tune/anchors.h"

#include <unicode/utf8.h>

#include <string>
#include <string_view>
#include <vector>

namespace akin {
namespace {

// Where the character in the middle of `value` starts.
size_t MiddleOf(std::string_view value) {
  size_t middle = value.size() / 2;
  while (middle > 0 && U8_IS_TRAIL(value[middle])) --middle;
  return middle;
}

// What follows that character.
std::string_view AfterMiddle(std::string_view value) {
  size_t end = std::min(MiddleOf(value) + 1, value.size());
  while (end < value.size() && U8_IS_TRAIL(value[end])) ++end;
  return value.substr(end);
}

std::string Spliced(std::string_view front, std::string_view back) {
  return std::string(front.substr(0, MiddleOf(front))).append(AfterMiddle(back));
}

// Without every second word, from word `first` on.
std::string Thinned(std::string_view value, size_t first) {
  std::string thinned;
  size_t word = 0;
  for (const char byte : value) {
    if (word % 2 != first) thinned += byte;
    if (byte == ' ') ++word;
  }
  return thinned;
}

}  // namespace

Rows InventInputs(const Index& index) {
  constexpr size_t kInputsPerRow = 4;
  const std::vector<Column>& columns = index.definition().columns;
  const std::vector<ColumnExpression> expressions = ComparedColumns(index.definition());
  const size_t count = std::min(index.size(), kMostAnchors / kInputsPerRow);
  const auto value_of = [&](size_t sampled, size_t column) {
    const Row row = index.row(sampled % count * index.size() / count);
    const std::string value = expressions[column].ValueOf(row.Cells());
    return value.substr(0, value.find(kAlternativeSeparator));
  };
  Rows inputs;
  for (size_t i = 0; i < count; ++i) {
    std::vector<std::string> cells(columns.size());
    for (size_t c = 0; c < columns.size(); ++c) cells[c] = value_of(i, c);
    std::vector<std::string> mixed = cells;
    std::vector<std::string> thinned = cells;
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c].exact) continue;
      mixed[c] = Spliced(value_of(i + c, c), value_of(i + count / 2, c));
      thinned[c] = c > 0 && i % 3 == 0 ? "" : Thinned(cells[c], i % 2);
    }
    inputs.Add(mixed);
    inputs.Add(thinned);
    const size_t damaged = i % columns.size();
    if (columns[damaged].exact) continue;
    const std::string value = cells[damaged];
    cells[damaged] = Spliced(value, value);
    inputs.Add(cells);
    const size_t last_space = value.rfind(' ');
    cells[damaged] = value.substr(0, last_space == std::string::npos ? 0 : last_space);
    inputs.Add(cells);
  }
  return inputs;
}

}  // namespace akin
