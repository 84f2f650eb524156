find_package(Eigen3 CONFIG REQUIRED)

add_library(akin_index
  clues.cc
  definition.cc
  expander.cc
  explain.cc
  group.cc
  grouping/blocks.cc
  grouping/canonical.cc
  grouping/comparer.cc
  grouping/graph.cc
  grouping/learner.cc
  grouping/linkage.cc
  grouping/merge.cc
  grouping/neighbours.cc
  grouping/number_guard.cc
  grouping/sketch.cc
  grouping/stars.cc
  index.cc
  layers.cc
  lookup.cc
  measures.cc
  regression.cc
  retriever.cc
  row_reader.cc
  rows.cc
  searcher.cc
  shortlister.cc
  token_index.cc
  token_index_builder.cc
  training.cc
  tune.cc
  vocabulary.cc
  work.cc)
target_link_libraries(akin_index
  PUBLIC akin_base akin_matcher Threads::Threads
  PRIVATE Eigen3::Eigen)
