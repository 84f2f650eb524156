apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "akin.metadata" . }}
spec:
  maxUnavailable: {{ toJson .Values.disruptionBudget.maxUnavailable }}
  # A replica that cannot reach its source must not hold up the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "akin.selector" . | nindent 6 }}
