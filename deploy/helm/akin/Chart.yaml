apiVersion: v2
name: akin
description: Fuzzy lookup and fuzzy grouping, on replicas that each follow the same source tables
version: 0.1.0
appVersion: 0.1.0
# gRPC probes are stable from this version on.
kubeVersion: ">=1.27.0-0"
