#include "table/sql/product.h"

#include <initializer_list>

namespace akin::sql {
namespace {

constexpr Product kSqliteProduct = {
    .vendor = Vendor::kSqlite,
    .text_type = "TEXT",
    .integer_type = "INTEGER",
    .real_type = "REAL",
    .number_type = "NUMERIC",
    .bytes_type = "BLOB",
    .columns = R"(
        SELECT name, type, '', '',
          iif(dflt_value IS NOT NULL OR hidden OR (pk AND upper(type) = 'INTEGER'), 'default', ''),
          ''
        FROM pragma_table_xinfo({name}))",
    .identity = "SELECT file || '#' || lower({name}) FROM pragma_database_list WHERE name = 'main'",
    // Foreign keys act only on a connection that asks for them, as an ODBC source may.
    .dependents = R"(
        SELECT '', s.name FROM sqlite_schema s, pragma_foreign_key_list(s.name) k
        WHERE (SELECT foreign_keys FROM pragma_foreign_keys) AND s.type = 'table'
          AND k."table" = {name} COLLATE NOCASE AND k.on_delete NOT IN ('NO ACTION', 'RESTRICT'))",
    .definitions =
        "SELECT sql FROM sqlite_schema WHERE type = 'view' AND name = {name} COLLATE NOCASE",
    .bare = R"(
        SELECT 1 WHERE NOT EXISTS (
          SELECT 1 FROM sqlite_schema WHERE tbl_name = {name} COLLATE NOCASE AND
            (type <> 'table' OR sql LIKE '% CHECK(%' OR sql LIKE '% CHECK (%' OR rootpage = 0)
          UNION SELECT 1 FROM pragma_foreign_key_list({name})
          UNION SELECT 1 FROM pragma_table_xinfo({name})
            WHERE pk OR "notnull" OR hidden OR dflt_value IS NOT NULL))",
    .comment =
        "SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = {name} COLLATE NOCASE",
};

constexpr Product kPostgresProduct = {
    .vendor = Vendor::kPostgres,
    .text_type = "text",
    .integer_type = "bigint",
    .real_type = "double precision",
    .number_type = "numeric",
    .bytes_type = "bytea",
    .columns = R"(
        SELECT column_name, data_type, character_maximum_length,
          CASE WHEN data_type = 'money' THEN scale(0::money::numeric)
               ELSE coalesce(numeric_scale, datetime_precision) END,
          CASE WHEN column_default IS NOT NULL OR is_identity = 'YES' OR is_generated = 'ALWAYS'
               THEN 'default' END,
          ''
        FROM information_schema.columns
        WHERE (table_schema, table_name) = (
          SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
          WHERE c.oid = to_regclass({table})))",
    .identity = R"(
        SELECT concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), current_database(),
                         coalesce(to_regclass(name)::oid::text, name))
        FROM (SELECT CAST({table} AS text)) AS given (name))",
    .dependents = R"(
        SELECT nspname, relname
        FROM pg_constraint JOIN pg_class c ON c.oid = conrelid
          JOIN pg_namespace n ON n.oid = relnamespace
        WHERE confrelid = to_regclass({table}) AND confdeltype IN ('c', 'n', 'd'))",
    .definitions = R"(
        SELECT pg_get_viewdef(oid) FROM pg_class
        WHERE oid = to_regclass({table}) AND relkind IN ('v', 'm')
        UNION ALL
        SELECT 'TABLE ' || inhrelid::regclass::text FROM pg_inherits
        WHERE inhparent = to_regclass({table}))",
    .routines = R"(
        SELECT replace(pg_get_functiondef(p.oid), '$function$', ' ')
        FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE proname = CAST({name} AS name) AND lanname IN ('sql', 'plpgsql')
          AND pronamespace <> 'pg_catalog'::regnamespace)",
    .obstacle = R"(
        SELECT 'is inherited by ' || inhrelid::regclass::text ||
               ', which would be emptied too. Write another table'
        FROM pg_inherits JOIN pg_class ON pg_class.oid = inhparent
        WHERE inhparent = to_regclass({table}) AND relkind <> 'p')",
    .bare = R"(
        SELECT 1 FROM pg_class
        WHERE oid = to_regclass({table}) AND relkind = 'r' AND relacl IS NULL AND relchecks = 0
          AND NOT (relhasindex OR relhastriggers OR relhasrules OR relrowsecurity)
          AND NOT EXISTS (SELECT FROM pg_inherits WHERE pg_class.oid IN (inhrelid, inhparent))
          AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = pg_class.oid AND attnum > 0
                            AND (attnotnull OR atthasdef OR attacl IS NOT NULL)))",
    .comment = "SELECT obj_description(to_regclass({table}), 'pg_class')",
};

// What MariaDB calls a database is the schema here.
constexpr Product kMariaDbProduct = {
    .vendor = Vendor::kMariaDb,
    .text_type = "longtext CHARACTER SET utf8mb4",
    .integer_type = "bigint",
    .real_type = "double",
    .number_type = "double",
    .bytes_type = "longblob",
    .max_precision = 65,
    .max_scale = 30,
    // Otherwise the server may cut text, store 0 for what is no number, or renumber the key 0.
    .write_settings = R"(
        SET SESSION sql_mode = concat(replace(@@sql_mode, 'EMPTY_STRING_IS_NULL', ''),
                                      ',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'))",
    .columns = R"(
        SELECT column_name, if(data_type = 'bit', column_type, data_type),
          character_maximum_length, coalesce(numeric_scale, datetime_precision),
          if(column_default <> 'NULL' OR extra REGEXP 'auto_increment|GENERATED', 'default', ''), ''
        FROM information_schema.columns
        WHERE table_schema = coalesce(nullif({schema}, ''), database()) AND table_name = {name})",
    .identity = R"(
        SELECT concat_ws(' ', @@hostname, @@port, @@datadir,
                         if(@@lower_case_table_names, lower(name), name))
        FROM (SELECT concat_ws('.', coalesce(nullif({schema}, ''), database()), {name}) AS name) given)",
    .dependents = R"(
        SELECT constraint_schema, table_name FROM information_schema.referential_constraints
        WHERE unique_constraint_schema = coalesce(nullif({schema}, ''), database())
          AND referenced_table_name = {name} AND delete_rule NOT IN ('NO ACTION', 'RESTRICT'))",
    .definitions = R"(
        SELECT view_definition FROM information_schema.views
        WHERE table_schema = coalesce(nullif({schema}, ''), database()) AND table_name = {name})",
    .routines = R"(
        SELECT routine_definition FROM information_schema.routines
        WHERE routine_schema = coalesce(nullif({schema}, ''), database()) AND routine_name = {name})",
    .obstacle = R"(
        SELECT concat('has the engine ', engine, ', which cannot bring its rows back if the write ',
                      'fails. Convert it with ALTER TABLE and ENGINE = InnoDB')
        FROM information_schema.tables JOIN information_schema.engines USING (engine)
        WHERE table_schema = coalesce(nullif({schema}, ''), database()) AND table_name = {name}
          AND transactions <> 'YES')",
    .comment = R"(
        SELECT table_comment FROM information_schema.tables
        WHERE table_schema = coalesce(nullif({schema}, ''), database()) AND table_name = {name})",
};

constexpr Product kSqlServerProduct = {
    .vendor = Vendor::kSqlServer,
    .text_type = "nvarchar(max)",
    .integer_type = "bigint",
    .real_type = "float",
    .number_type = "float",
    .bytes_type = "varbinary(max)",
    .max_precision = 38,
    .max_scale = 38,
    // With ANSI_WARNINGS off, text that is too long is cut without an error.
    .write_settings = "SET ANSI_WARNINGS ON",
    .columns = R"(
        SELECT name, type,
          CASE WHEN max_length < 0 THEN NULL WHEN type IN ('char', 'varchar') THEN max_length
               WHEN type IN ('nchar', 'nvarchar') THEN max_length / 2 END,
          CASE WHEN type NOT IN ('float', 'real') THEN scale END,
          CASE WHEN is_identity = 1 THEN 'identity'
               WHEN default_object_id <> 0 OR is_computed = 1 OR type = 'timestamp'
               THEN 'default' END,
          CASE WHEN type IN ('char', 'varchar', 'text')
               THEN CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int) END
        FROM (SELECT *, TYPE_NAME(system_type_id) AS type FROM {catalog.}sys.columns) AS c
        WHERE object_id = OBJECT_ID({table}))",
    .identity = R"(
        SELECT lower(concat(@@SERVERNAME, ' ', coalesce(nullif({catalog}, ''), DB_NAME()), ' ',
          coalesce(CAST(OBJECT_ID({table}) AS nvarchar(300)),
                   concat(coalesce(nullif({schema}, ''), SCHEMA_NAME()), '.', {name})))))",
    // Not SQLForeignKeys(), where the number for SET DEFAULT is ODBC's number for NO ACTION.
    .dependents = R"(
        SELECT s.name, t.name
        FROM {catalog.}sys.foreign_keys k
          JOIN {catalog.}sys.objects t ON t.object_id = k.parent_object_id
          JOIN {catalog.}sys.schemas s ON s.schema_id = t.schema_id
        WHERE k.referenced_object_id = OBJECT_ID({table}) AND k.delete_referential_action <> 0
          AND k.is_disabled = 0)",
    .definitions = R"(
        SELECT definition FROM {catalog.}sys.sql_modules WHERE object_id = OBJECT_ID({table})
        UNION ALL
        SELECT 'TABLE ' + base_object_name FROM {catalog.}sys.synonyms
        WHERE object_id = OBJECT_ID({table}))",
};

constexpr Product kOracleProduct = {
    .vendor = Vendor::kOracle,
    .text_type = "NVARCHAR2(2000)",
    .integer_type = "NUMBER(19)",
    .real_type = "BINARY_DOUBLE",
    .number_type = "NUMBER",
    .bytes_type = "BLOB",
};

constexpr Product kStandardProduct = {
    .text_type = "VARCHAR(4000)",
    .integer_type = "BIGINT",
    .real_type = "DOUBLE PRECISION",
    .number_type = "DOUBLE PRECISION",
    .bytes_type = "BLOB",
    .max_precision = 31,
    .max_scale = 31,
};

}  // namespace

const Product& ProductOf(Vendor vendor) {
  for (const Product* product : {&kSqliteProduct, &kPostgresProduct, &kMariaDbProduct,
                                 &kSqlServerProduct, &kOracleProduct}) {
    if (product->vendor == vendor) return *product;
  }
  return kStandardProduct;
}

Vendor VendorNamed(std::string_view name) {
  if (name.starts_with("SQLite")) return Vendor::kSqlite;
  if (name.starts_with("PostgreSQL")) return Vendor::kPostgres;
  if (name.starts_with("MariaDB") || name.starts_with("MySQL")) return Vendor::kMariaDb;
  if (name.starts_with("Microsoft SQL Server")) return Vendor::kSqlServer;
  return name.starts_with("Oracle") ? Vendor::kOracle : Vendor::kOther;
}

}  // namespace akin::sql
