# Only the fit needs XGBoost. `./dev fit` installs it.
find_library(xgboost_library xgboost)
if(xgboost_library)
  akin_folder(PROGRAM akin_fit USES tools/synthetic PRIVATE absl::flags absl::flags_parse ${xgboost_library})
endif()
