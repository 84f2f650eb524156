// Spells rows as JSON Lines.

#ifndef AKIN_TABLE_JSONL_FORMATTER_H_
#define AKIN_TABLE_JSONL_FORMATTER_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/core/options.h"
#include "table/jsonl/parser.h"

namespace akin::jsonl {

// A cell that is not of its column's type becomes a string, such as 007 among numbers. An empty one
// among numbers or booleans is null.
class Formatter {
 public:
  Formatter(const std::vector<std::string>& header, std::vector<CellType> types);

  // Adds an object and a line end to `out`.
  void Append(std::span<const std::string_view> row, std::string& out);

 private:
  void AppendValue(std::string_view cell, CellType::Family family, std::string& out);

  // Each with the punctuation around it.
  std::vector<std::string> keys_;
  const std::vector<CellType> types_;
  ObjectParser parser_;
};

}  // namespace akin::jsonl

#endif  // AKIN_TABLE_JSONL_FORMATTER_H_
