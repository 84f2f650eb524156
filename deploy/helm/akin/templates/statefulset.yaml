{{- $secrets := dict "tls" .Values.tls.secret "tokens" .Values.tokens.secret "secrets" .Values.sourceSecret }}
apiVersion: apps/v1
kind: StatefulSet
{{ include "akin.metadata" . }}
spec:
  serviceName: {{ include "akin.name" . }}
  # No replica needs another.
  podManagementPolicy: Parallel
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "akin.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "akin.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- $annotations := dict "prometheus.io/scrape" "true" "prometheus.io/port" "7413" }}
        {{- $_ := set $annotations "checksum/config" (include "akin.config" . | sha256sum) }}
        {{- mergeOverwrite $annotations .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.settings.drain_seconds .Values.settings.grace_seconds 10 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      affinity: {{ toJson .Values.affinity }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "akin.selector" . | nindent 14 }}
      containers:
        - name: akin
          {{- $repository := required "Set image.repository to where you pushed the image." .Values.image.repository }}
          image: "{{ $repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, --config, /etc/akin/config/akin.yaml]
          env: {{ toJson .Values.env }}
          ports:
            - {name: grpc, containerPort: 7411}
            - {name: health, containerPort: 7412}
            - {name: metrics, containerPort: 7413}
            {{- if .Values.http.enabled }}
            - {name: http, containerPort: 7414}
            {{- end }}
          # The kubelet speaks no TLS, so health has a port of its own.
          readinessProbe:
            grpc: {port: 7412}
            periodSeconds: 5
            timeoutSeconds: 3
          # This one passes while the indexes are being built, however long that takes.
          livenessProbe:
            grpc: {port: 7412, service: liveness}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/akin}
            - {name: tmp, mountPath: /tmp}
            - {name: config, mountPath: /etc/akin/config, readOnly: true}
            {{- range $name, $secret := $secrets }}
            {{- if $secret }}
            - {name: {{ $name }}, mountPath: /etc/akin/{{ $name }}, readOnly: true}
            {{- end }}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- if not .Values.persistence.enabled }}
        - {name: data, emptyDir: {}}
        {{- end }}
        - {name: tmp, emptyDir: {}}
        - {name: config, configMap: {name: {{ include "akin.name" . }}}}
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - {name: {{ $name }}, secret: {secretName: {{ quote $secret }}, defaultMode: 0440}}
        {{- end }}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
  {{- if .Values.persistence.enabled }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .Values.persistence.size }}}
  {{- end }}
