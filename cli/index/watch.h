// Shows a long call of the service, and tells how it ended.

#ifndef AKIN_CLI_INDEX_WATCH_H_
#define AKIN_CLI_INDEX_WATCH_H_

#include <csignal>
#include <map>
#include <string>

#include "akin/v1/admin.pb.h"
#include "cleanse/run/session.h"
#include "client/admin_client.h"

namespace akin::cli {

// It gives CANCELLED once a DeferredInterrupt has caught a signal.
OnProgress Showing(Progress& progress);

// Ctrl-C ends the process at once, which cancels any call and harms no index. But the service in
// this process must live to remove the triggers that it has just installed. After Begin(), a first
// signal only cancels the call, and takes effect when this is destroyed. A second one is not put
// off.
class DeferredInterrupt {
 public:
  DeferredInterrupt() = default;
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
  ~DeferredInterrupt();

  void Begin();

 private:
  std::map<int, struct sigaction> displaced_;
};

// "2 inserted, 1 updated, 0 removed, 40 unchanged".
std::string DifferenceText(const v1::Difference& difference);

// Tells `what` was done, and what the index is now.
void TellOutcome(Session& session, const std::string& what, const v1::Index& index,
                 const std::string& notes = "");

}  // namespace akin::cli

#endif  // AKIN_CLI_INDEX_WATCH_H_
