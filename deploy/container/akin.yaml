# The image's settings. The server starts only when it also has TLS and authentication, or
# --trust-network. A file that replaces this one needs health_listen, for the health check.
data_dir: /var/lib/akin
listen: 0.0.0.0:7411
health_listen: 127.0.0.1:7412
