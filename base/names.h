// The names of columns and indexes, as people type them.

#ifndef AKIN_BASE_NAMES_H_
#define AKIN_BASE_NAMES_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace akin {

// The same for names that differ only in letter case, character width and white space.
std::u32string NameKey(std::string_view name);

// The position of `name` itself, or else of the only name with its key.
std::optional<size_t> FindName(std::span<const std::string> names, std::string_view name);

// A sentence to add to a message, ` Did you mean "address"?`, or nothing if no name is near.
std::string Suggestion(std::span<const std::string> names, std::string_view name);

}  // namespace akin

#endif  // AKIN_BASE_NAMES_H_
