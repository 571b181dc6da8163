{{/* The component for one of `environments`. */}}
{{- define "serin.config" -}}
config-{{ regexReplaceAll "[^a-z0-9]" (lower .name) "-" }}
{{- end }}

{{/* Each of the rest takes a dict with `root`, the chart's context, and `component`, such as config-dev. */}}

{{- define "serin.name" -}}
{{ .root.Release.Name }}-{{ .component }}
{{- end }}

{{- define "serin.selector" -}}
app.kubernetes.io/name: serin
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .component | quote }}
{{- end }}

{{- define "serin.metadata" -}}
name: {{ include "serin.name" . }}
labels:
  {{- include "serin.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
{{- end }}

{{- define "serin.host" -}}
{{ include "serin.name" . }}.{{ .root.Release.Namespace }}.svc
{{- end }}

{{/* Also takes `port`. */}}
{{- define "serin.address" -}}
{{ if .root.Values.tls.secretName }}grpcs://{{ end }}{{ include "serin.host" . }}:{{ .port }}
{{- end }}

{{/* A Service and a disruption budget. Also takes `http` and `grpc`, the ports, and `type`. */}}
{{- define "serin.service" -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "serin.metadata" . | nindent 2 }}
spec:
  {{- if .type }}
  type: {{ .type }}
  {{- else }}
  # So that its callers spread their calls over every replica.
  clusterIP: None
  {{- end }}
  selector:
    {{- include "serin.selector" . | nindent 4 }}
  ports:
    {{- $tls := .root.Values.tls.secretName }}
    - { name: http, port: {{ .http }}, appProtocol: {{ if $tls }}https{{ else }}http{{ end }} }
    - { name: grpc, port: {{ .grpc }}, appProtocol: {{ if $tls }}tls{{ else }}grpc{{ end }} }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "serin.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "serin.selector" . | nindent 6 }}
{{- end }}

{{/*
What a Deployment and a StatefulSet have in common. Also takes the ports, `program`, `values` (its
part of them), `env` (a dict), `secrets` (the keys that it may read) and, if any, `serviceAccount`
and the `secretName` that has those keys in place of existingSecret.
*/}}
{{- define "serin.pods" -}}
{{- $all := .root.Values }}
{{- $scheme := ternary "HTTPS" "HTTP" (not (empty $all.tls.secretName)) }}
{{- $env := dict "SERIN_HTTP_ADDRESS" (print "0.0.0.0:" .http) "SERIN_GRPC_ADDRESS" (print "0.0.0.0:" .grpc) "SERIN_SHUTDOWN_DELAY" "5s" }}
{{- if $all.tls.secretName }}
{{- $_ := set $env "SERIN_TLS_CERT_FILE" "/tls/tls.crt" }}
{{- $_ := set $env "SERIN_TLS_KEY_FILE" "/tls/tls.key" }}
{{- $_ := set $env "SERIN_TLS_CA_FILE" "/tls/ca.crt" }}
{{- $_ := set $env "SERIN_ADMIN_TLS_NAME" (include "serin.host" (dict "root" .root "component" "admin")) }}
{{- end -}}
replicas: {{ .values.replicas }}
selector:
  matchLabels:
    {{- include "serin.selector" . | nindent 4 }}
template:
  metadata:
    labels:
      {{- include "serin.selector" . | nindent 6 }}
    annotations:
      prometheus.io/scrape: "true"
      prometheus.io/port: {{ .http | quote }}
      prometheus.io/scheme: {{ lower $scheme }}
  spec:
    {{- if .serviceAccount }}
    serviceAccountName: {{ .serviceAccount }}
    {{- else }}
    automountServiceAccountToken: false
    {{- end }}
    enableServiceLinks: false
    imagePullSecrets: {{ toJson $all.imagePullSecrets }}
    terminationGracePeriodSeconds: 60
    securityContext:
      runAsNonRoot: true
      runAsUser: 10001
      runAsGroup: 10001
      fsGroup: 10001
      seccompProfile: { type: RuntimeDefault }
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            {{- include "serin.selector" . | nindent 12 }}
    containers:
      - name: {{ .program }}
        image: {{ required "set image to one built from deploy/Dockerfile" $all.image | quote }}
        command: [{{ .program }}]
        env:
          - name: POD_IP
            valueFrom: { fieldRef: { fieldPath: status.podIP } }
          {{- range $name, $value := mergeOverwrite $env .env .values.env }}
          - name: {{ $name }}
            {{- /* A large number would otherwise come out as 1e+06. */}}
            value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
          {{- end }}
        ports:
          - { name: http, containerPort: {{ .http }} }
          - { name: grpc, containerPort: {{ .grpc }} }
        startupProbe:
          httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
          periodSeconds: 2
          failureThreshold: 60
        livenessProbe:
          httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
          timeoutSeconds: 5
          failureThreshold: 6
        readinessProbe:
          httpGet: { path: /readyz, port: http, scheme: {{ $scheme }} }
          periodSeconds: 2
          timeoutSeconds: 5
        resources: {{ toJson .values.resources }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: { drop: [ALL] }
        volumeMounts:
          - { name: secrets, mountPath: /secrets, readOnly: true }
          {{- if $all.tls.secretName }}
          - { name: tls, mountPath: /tls, readOnly: true }
          {{- end }}
          {{- if $all.database.caSecret }}
          - { name: database-ca, mountPath: /database-ca, readOnly: true }
          {{- end }}
          {{- if .values.snapshot }}
          - { name: snapshot, mountPath: /var/lib/serin }
          {{- end }}
    volumes:
      - name: secrets
        secret:
          secretName: {{ .secretName | default (required "set existingSecret; values.yaml lists its keys" $all.existingSecret) | quote }}
          items:
            {{- range .secrets }}
            - { key: {{ . }}, path: {{ . }} }
            {{- end }}
      {{- with $all.tls.secretName }}
      - name: tls
        secret: { secretName: {{ quote . }} }
      {{- end }}
      {{- with $all.database.caSecret }}
      - name: database-ca
        secret: { secretName: {{ quote . }}, items: [{ key: ca.crt, path: ca.crt }] }
      {{- end }}
      {{- if and .values.snapshot (not .values.snapshot.persistent) }}
      - name: snapshot
        emptyDir: {}
      {{- end }}
{{- end }}
