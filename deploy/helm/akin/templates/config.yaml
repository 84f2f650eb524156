apiVersion: v1
kind: ConfigMap
{{ include "akin.metadata" . }}
data:
  akin.yaml: |
    {{- include "akin.config" . | nindent 4 }}
