// Keeps the indexes of a data directory in step with their sources. See docs/indexes.md.

#ifndef AKIN_SERVER_ADMIN_KEEPER_H_
#define AKIN_SERVER_ADMIN_KEEPER_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "index/store/store.h"

namespace akin {

class KeptIndex;
struct Surroundings;

struct KeeperOptions {
  std::string data_dir;
  // kServe makes it a server's: it works in the background, and callers can only name sources.
  Store::Access access = Store::Access::kServe;
  StoreOptions store;
  // The operator's. Each has a `table`, with its password if it needs one.
  std::map<std::string, v1::Source> sources;
  // Indexes that the configuration declares. Each names one of `sources`, and has no header.
  std::vector<v1::CreateIndexRequest::Start> declared;
  // Hears, on any thread, when an index has a new problem, and with OK when it has none again. The
  // message is a whole sentence that names the index.
  std::function<void(const std::string& index, const absl::Status&)> on_problem;
};

// Safe to use from any number of threads.
class Keeper {
 public:
  // Opens the store and checks the declarations. A server's keeper then starts its work.
  static absl::StatusOr<std::unique_ptr<Keeper>> Open(KeeperOptions options);

  // Does not wait for a database that hangs.
  ~Keeper();

  Store& store();

  // Whether the declared indexes are built. It tries for as long as it takes.
  bool Ready();

  // The version to answer from. Outside a server, a maintained index first catches up with its
  // table; if it cannot, `on_problem` hears why, and the version is the last that was stored.
  absl::StatusOr<Store::Version> Get(const std::string& name, const Work& work = {});

  // Outside a server it catches up too.
  absl::StatusOr<v1::Index> Describe(const std::string& name, const Work& work = {});

  // See `Index.lag_seconds`. It asks no database.
  std::optional<double> LagSeconds(const std::string& name);

  // For changes, whether or not the index exists.
  std::shared_ptr<KeptIndex> Find(const std::string& name);

 private:
  explicit Keeper(std::unique_ptr<Surroundings> surroundings);

  const std::unique_ptr<Surroundings> surroundings_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<KeptIndex>> indexes_;
};

}  // namespace akin

#endif  // AKIN_SERVER_ADMIN_KEEPER_H_
