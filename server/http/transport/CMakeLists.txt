akin_folder(USES server/http/core PRIVATE Boost::headers OpenSSL::SSL)
# Beast's templates are slow to optimise.
akin_optimise(-O1 ${folder})
