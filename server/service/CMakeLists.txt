akin_folder(USES index/grouping index/tune server/catalog server/config PRIVATE OpenSSL::Crypto)
