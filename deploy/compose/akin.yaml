data_dir: /var/lib/akin
listen: 0.0.0.0:7411
health_listen: 127.0.0.1:7412
# There is no TLS, so compose.yaml publishes the port on the host's loopback only.
trust_network: true
admin_tokens: /run/secrets/token

sources:
  addresses:
    table: postgresql://akin@postgres/akin#addresses
    password_file: /run/secrets/database_password

indexes:
  addresses: {source: addresses, key: id, columns: [address], maintain: true}
