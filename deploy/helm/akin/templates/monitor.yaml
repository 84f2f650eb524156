{{- if .Values.metrics.podMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ include "akin.metadata" . }}
    {{- with .Values.metrics.podMonitorLabels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "akin.selector" . | nindent 6 }}
  podMetricsEndpoints: [{port: metrics}]
{{- end }}
