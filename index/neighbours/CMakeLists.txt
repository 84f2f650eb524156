akin_folder(USES index/search PRIVATE Boost::headers)
