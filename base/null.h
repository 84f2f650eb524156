// SQL's NULL, in a row whose cells are std::string_view.

#ifndef AKIN_BASE_NULL_H_
#define AKIN_BASE_NULL_H_

#include <string_view>

namespace akin {

// NULL is the empty view of this byte. Code that does not care sees an empty cell, and a copy of
// the view is still NULL. Whatever copies the text must ask IsNull().
inline constexpr char kNullMark = 0;
inline constexpr std::string_view kNull(&kNullMark, &kNullMark);

constexpr bool IsNull(std::string_view cell) { return cell.data() == &kNullMark; }

}  // namespace akin

#endif  // AKIN_BASE_NULL_H_
