akin_folder(
  USES index/assignment index/grouping index/suggest index/tune server/catalog server/config
  PRIVATE OpenSSL::Crypto)
