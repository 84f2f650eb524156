akin_folder(USES matcher/model PRIVATE Boost::headers)
