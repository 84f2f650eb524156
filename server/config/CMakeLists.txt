akin_folder(USES base/yaml proto server/telemetry table PRIVATE akin_fields OpenSSL::Crypto)
