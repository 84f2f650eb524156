akin_test(entities_test
  SOURCES byte_map_test.cc decisions_test.cc ids_test.cc lookups_test.cc relink_test.cc
  LIBRARIES akin_tools_synthetic)
