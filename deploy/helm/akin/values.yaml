# docs/operations.md says how to install the chart.

image:
  # Where you pushed the image of deploy/container/Dockerfile. Required.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # As [{name: registry}].
  pullSecrets: []

# Unused with autoscaling.
replicas: 2

# As in the server's configuration file. A replica builds each index before it turns ready.
sources: {}
indexes: {}
# The server's other settings, such as log_level or max_streams.
settings:
  drain_seconds: 5
  grace_seconds: 10

# Also serves HTTP and the console, on port 7414.
http:
  enabled: false
  # Sites whose pages may call.
  origins: []
  # Without TLS: the server's names besides those of its Service, such as that of an ingress.
  hosts: []

# The chart makes no Secret. It needs tls.secret, with tokens.secret or tls.clientCaKey.
tls:
  # A Secret with tls.crt and tls.key.
  secret: ""
  # Its key with the authority that signs callers' certificates, for mutual TLS.
  clientCaKey: ""
tokens:
  # A Secret whose keys hold one token on each line.
  secret: ""
  matchingKey: matching
  # Tokens that may also read entities and store decisions.
  reviewKey: ""
  # Without one, no token allows an admin call.
  adminKey: ""
# Says that a mesh provides TLS and authentication instead.
trustNetwork: false
# A Secret whose keys become files in /etc/akin/secrets, for a source's password_file.
sourceSecret: ""

# Without it, a new pod reads its sources afresh.
persistence:
  enabled: false
  size: 10Gi
  storageClass: ""

# The memory suits an index of about a million rows. See docs/speed.md.
resources:
  requests: {cpu: "1", memory: 1Gi}

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 8
  cpuPercent: 70

disruptionBudget:
  maxUnavailable: 1

metrics:
  # For the Prometheus Operator. The pods have the prometheus.io annotations either way.
  podMonitor: false
  podMonitorLabels: {}

env: []
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
affinity: {}
tolerations: []
