akin_folder(PROGRAM akin_entity_trials USES tools/synthetic)
akin_optimise(-O0 ${folder})
