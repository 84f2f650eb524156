# The settings of akin.service. /usr/share/doc/akin/docs/operations.md has them all.
data_dir: /var/lib/akin

# To listen beyond loopback, also give tls_cert and tls_key.
listen: 127.0.0.1:7411

# HTTP and the console, with the same tokens and TLS.
# http: 127.0.0.1:7414

# The installation put a random token in each. Root and the group akin can read them.
matching_tokens: matching.token
admin_tokens: admin.token
