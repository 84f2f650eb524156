{{/* Short enough for the names that Kubernetes derives from a StatefulSet's. */}}
{{- define "akin.name" -}}
{{- contains "akin" .Release.Name | ternary .Release.Name (printf "%s-akin" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "akin.selector" -}}
app.kubernetes.io/name: akin
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "akin.labels" -}}
{{ include "akin.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "akin.metadata" -}}
metadata:
  name: {{ include "akin.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "akin.labels" . | nindent 4 }}
{{- end }}

{{/* The server's configuration file. */}}
{{- define "akin.config" -}}
{{- $tls := .Values.tls }}
{{- $tokens := .Values.tokens }}
{{- $authenticates := or $tls.clientCaKey (and $tokens.secret (or $tokens.matchingKey $tokens.reviewKey $tokens.adminKey)) }}
{{- if not (or .Values.trustNetwork (and $tls.secret $authenticates)) }}
{{- fail "Set tls.secret, and tokens.secret or tls.clientCaKey. If a mesh provides TLS and authentication, set trustNetwork." }}
{{- end }}
{{- range $key, $_ := pick .Values.settings "data_dir" "listen" "http" "http_origins" "http_hosts" "health_listen" "metrics_listen" "trust_network" "replica" }}
{{- fail (printf "The chart sets %s itself. Take it out of settings." $key) }}
{{- end }}
{{- $replica := or .Values.autoscaling.enabled (gt (int .Values.replicas) 1) (not .Values.persistence.enabled) }}
{{- range $name, $index := .Values.indexes }}
{{- if and $replica $index.entities }}
{{- fail (printf "The index %s has entities, whose ids would differ from pod to pod. Give it a release of its own, with replicas: 1, persistence and no autoscaling." $name) }}
{{- end }}
{{- end }}
{{- if and (contains "/etc/akin/secrets/" (toJson .Values.sources)) (not .Values.sourceSecret) }}
{{- fail "A source has a file in /etc/akin/secrets. Set sourceSecret." }}
{{- end -}}
data_dir: /var/lib/akin/data
listen: 0.0.0.0:7411
{{- if .Values.http.enabled }}
{{- $service := include "akin.name" . }}
{{- $inNamespace := printf "%s.%s" $service .Release.Namespace }}
http: 0.0.0.0:7414
http_origins: {{ toJson .Values.http.origins }}
http_hosts: {{ list $service $inNamespace (print $inNamespace ".svc") (print $inNamespace ".svc.cluster.local") | concat .Values.http.hosts | toJson }}
{{- end }}
health_listen: 0.0.0.0:7412
metrics_listen: 0.0.0.0:7413
trust_network: {{ .Values.trustNetwork }}
replica: {{ $replica }}
{{- if $tls.secret }}
tls_cert: /etc/akin/tls/tls.crt
tls_key: /etc/akin/tls/tls.key
{{- end }}
{{- with $tls.clientCaKey }}
{{- $_ := required "tls.clientCaKey is a key of tls.secret. Set that too." $tls.secret }}
tls_client_ca: /etc/akin/tls/{{ . }}
{{- end }}
{{- if and $tokens.secret $tokens.matchingKey }}
matching_tokens: /etc/akin/tokens/{{ $tokens.matchingKey }}
{{- end }}
{{- if and $tokens.secret $tokens.reviewKey }}
review_tokens: /etc/akin/tokens/{{ $tokens.reviewKey }}
{{- end }}
{{- if and $tokens.secret $tokens.adminKey }}
admin_tokens: /etc/akin/tokens/{{ $tokens.adminKey }}
{{- end }}
{{ toYaml .Values.settings }}
{{ toYaml (pick .Values "sources" "indexes") }}
{{- end }}
