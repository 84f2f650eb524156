// The Reconciliation Service API 0.2, by which OpenRefine matches a column against an index. Its
// entities are the index's rows, named by their keys, and their properties are its columns.

#ifndef AKIN_SERVER_HTTP_API_RECONCILE_H_
#define AKIN_SERVER_HTTP_API_RECONCILE_H_

#include <vector>

#include "server/http/core/route.h"
#include "server/service/api_service.h"

namespace akin::http {

// Adds /reconcile/NAME and the routes below it. `api` and `options` must outlive them.
void AddReconciliationRoutes(ApiService& api, const HttpOptions& options,
                             std::vector<Route>& routes);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_RECONCILE_H_
