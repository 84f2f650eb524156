# Replicas that follow a PostgreSQL table. docs/operations.md says how to make the three Secrets.
image:
  repository: registry.example.com/akin

tls: {secret: akin-tls}
tokens: {secret: akin-tokens}
sourceSecret: akin-sources

sources:
  crm:
    table: postgresql://akin@postgres/crm#public.customers
    password_file: /etc/akin/secrets/crm

indexes:
  customers:
    source: crm
    key: id
    columns: [name, address]
    synonym_lists: [companies]
    maintain: true
