akin_folder(USES index/grouping index/suggest index/tune server/catalog server/config PRIVATE OpenSSL::Crypto)
