// How likely each input is to mean each row, once it is known that no two mean the same one.

#ifndef AKIN_INDEX_ASSIGNMENT_MARGINALS_H_
#define AKIN_INDEX_ASSIGNMENT_MARGINALS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/assignment/bipartite_graph.h"

namespace akin {

// What is believed of each input by itself.
struct Priors {
  // For each edge: the probability that its input means its row.
  std::vector<double> edges;
  // For each input: the probability that it means no row. Above 0.
  std::vector<double> none;
  // When a row is another input's, this share of its probability passes to "no row", and only the
  // rest is ruled out.
  double leak = 0;
};

// For each edge, its probability over all matchings, each of which is as likely as the product of
// its priors. Two inputs that are both sure of one row get one half each, and an input gains where
// its other rows are taken.
//
// It is exact for a few inputs that share a few rows. Beyond those, an input's distant rivals count
// by their priors, so that the work for each input is bounded. Threads change nothing.
absl::StatusOr<std::vector<double>> Marginals(const BipartiteGraph& graph, const Priors& priors,
                                              const Work& work = {});

}  // namespace akin

#endif  // AKIN_INDEX_ASSIGNMENT_MARGINALS_H_
