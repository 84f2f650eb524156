// What each operator means when its operands may be cells.
//
// A cell is text, so that 007 stays 007. But SQLite ranks any text above any number, and takes
// text that is no number for 0; and no type of column has it compare a cell both as a number with
// 3000 and as text with '007'. So these put the functions of numbers.h around the operands.

#ifndef AKIN_CLEANSE_EXPRESSION_TERM_H_
#define AKIN_CLEANSE_EXPRESSION_TERM_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace akin::cleanse {

struct Term {
  enum class Kind : uint8_t {
    kUnknown,
    kNumber,
    // Of a comparison or the like: 1, 0 or NULL.
    kCondition,
    // TRUE or FALSE.
    kLiteralTruth,
    kLiteralText,
    kColumn,
    // A row of values, or one with a COLLATE. It is compared as SQLite would.
    kVerbatim,
  };

  bool is_number() const { return kind == Kind::kNumber; }
  // A name, a number or a text, and nothing more.
  bool is_one_token() const;
  // False for a number, for NULL, and for a name that was given to a number.
  bool may_be_cell() const;
  // False for text, and for a column of cells.
  bool may_be_number() const;

  std::string sql;
  Kind kind = Kind::kUnknown;
  // As the user wrote it, for messages.
  std::string_view source;
  // Of a condition with an upper limit in it, such as `x < 3000`: x as a number, and its label,
  // with a comma between. See Case().
  std::string limited;
  // It may give a cell in one row and a computed number in the next, as coalesce(x, 0) does.
  bool is_mixed = false;
  // It only chooses among numbers and the names that were given to numbers, as max(total) may.
  bool passes_numbers = false;
};

// As an operand of arithmetic: NULL if it is empty, and an error if it is no number.
std::string AsNumber(const Term& term);

// As a condition: NULL if it is empty, and an error if it is neither true nor false.
std::string AsTruth(const Term& term);

// As text, if it may be a cell in one row and a number in the next, which SQLite would neither
// rank together nor take for equal. With `always`, a number too.
std::string AsCell(const Term& term, bool always = false);

// As a term of ORDER BY. Outside a window, a name or a number may stand for a column of the result.
std::string AsSortKey(const Term& term, bool in_window);

// `type` is what follows AS.
Term Cast(const Term& value, const std::string& type);

// Any operator of two operands that is a symbol. `source` is that of the whole.
Term Binary(const Term& left, std::string_view op, const Term& right, std::string_view source);

// `op` is IS, with any NOT and DISTINCT FROM.
Term Is(const Term& left, const std::string& op, const Term& right);

Term Between(const Term& value, const Term& low, const Term& high, std::string_view source);

Term In(const Term& value, std::span<const Term> items);
Term InQuery(const Term& value, const std::string& query);

// `subject` and `otherwise` have no SQL if they are left out.
Term Case(const Term& subject, std::span<const Term> whens, std::span<const Term> thens,
          const Term& otherwise);

// `name` is in lower case. `distinct` is the DISTINCT or ALL before the arguments, if any.
Term Call(const std::string& name, std::string_view distinct, std::span<const Term> arguments,
          std::string_view source);

// With commas between.
std::string Joined(std::span<const Term> terms);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_TERM_H_
