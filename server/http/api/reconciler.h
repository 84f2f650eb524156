// The answers of the Reconciliation Service API, from one version of an index.

#ifndef AKIN_SERVER_HTTP_API_RECONCILER_H_
#define AKIN_SERVER_HTTP_API_RECONCILER_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/column_expression.h"
#include "server/http/api/named_index.h"
#include "server/http/api/schemas.h"
#include "server/http/json/value.h"

namespace akin::http {

inline constexpr size_t kMaxReconciliationBatch = 1000;

// An index has one type, which has its name.
Json TypesOf(const std::string& index);

class Reconciler {
 public:
  Reconciler(Call& call, NamedIndex index);

  // A query's text stands for the first fuzzy column that its properties do not give. A property
  // that the index does not compare must be equal.
  absl::StatusOr<Json> Reconcile(const JsonValue& batch);
  absl::StatusOr<Json> Extend(const JsonValue& query) const;

  absl::StatusOr<Json> SuggestEntities(const std::string& prefix, size_t skipped);
  Json Properties(std::string_view prefix) const;

  // A whole page of HTML.
  absl::StatusOr<std::string> Preview(std::string_view key) const;

 private:
  using Cells = std::vector<std::string_view>;
  // For each name in the header: the values that a query gives.
  using Given = std::vector<std::vector<std::string>>;

  absl::StatusOr<size_t> Position(const JsonValue& property) const;
  absl::StatusOr<Given> ReadGiven(const JsonValue& query) const;
  size_t PositionOfText(const Given& given) const;
  v1::Row Input(const Given& given) const;
  bool PassesFilters(const Cells& row, const Given& given) const;
  absl::StatusOr<Json> Candidates(const JsonValue& query);
  // Its id, name and description.
  Json Entity(const Cells& row) const;

  Call& call_;
  const NamedIndex index_;
  const std::vector<ColumnExpression> compared_;
  const size_t key_;
  // The fuzzy column that gives a row its name.
  const ColumnExpression* title_ = nullptr;
  std::vector<bool> is_compared_;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_RECONCILER_H_
