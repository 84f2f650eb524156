# Headless: its name gives the address of each ready replica, and clients take turns over them.
# One cluster address would tie each client to one replica, since gRPC keeps its connection.
apiVersion: v1
kind: Service
{{ include "akin.metadata" . }}
spec:
  clusterIP: None
  selector: {{- include "akin.selector" . | nindent 4 }}
  ports:
    - name: grpc
      port: 7411
      targetPort: grpc
      appProtocol: {{ empty .Values.tls.secret | ternary "grpc" "tls" }}
    {{- if .Values.http.enabled }}
    - name: http
      port: 7414
      targetPort: http
      appProtocol: {{ empty .Values.tls.secret | ternary "http" "https" }}
    {{- end }}
