{{- range .Values.environments }}
{{- $url := replace "_config_ENV" (print "_config_" (lower .name)) (default "" $.Values.database.replicaUrl) }}
{{- $secret := print $.Values.existingSecret "-" (include "serin.config" .) }}
{{- $password := "database-password" }}
{{- $credential := "credential" }}
{{- if not $url }}
{{- $url = required "set database.replicaUrl" $.Values.database.readerUrl }}
{{- $secret = $.Values.existingSecret }}
{{- $password = "database-reader-password" }}
{{- $credential = "config-credential" }}
{{- end }}
{{- $env := dict
  "SERIN_ENVIRONMENT" .name
  "SERIN_DATABASE_URL" $url
  "SERIN_DATABASE_PASSWORD_FILE" (print "/secrets/" $password)
  "SERIN_ADMIN_ADDRESS" (include "serin.address" (dict "root" $ "component" "admin" "port" 9060))
  "SERIN_ADMIN_CREDENTIAL_FILE" (print "/secrets/" $credential)
  "SERIN_PORTAL_ADDRESS" (include "serin.address" (dict "root" $ "component" "portal" "port" 9070))
  "SERIN_SECRET_KEY_FILE" "/secrets/secret-keys"
  "SERIN_SNAPSHOT_DIR" "/var/lib/serin" }}
{{- $this := dict "root" $ "component" (include "serin.config" .) "program" "serin-config"
  "http" 8080 "grpc" 9080 "values" $.Values.config "type" $.Values.config.serviceType "env" $env
  "secretName" $secret "secrets" (list $password $credential "secret-keys") }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "serin.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ include "serin.name" $this }}
  podManagementPolicy: Parallel
  {{- include "serin.pods" $this | nindent 2 }}
  {{- with $.Values.config.snapshot }}
  {{- if .persistent }}
  volumeClaimTemplates:
    - metadata: { name: snapshot }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: {{ .size }} } }
        {{- with .storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
  {{- end }}
  {{- end }}
---
{{ include "serin.service" $this }}
{{- end }}
