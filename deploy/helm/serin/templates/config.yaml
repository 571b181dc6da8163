{{- range .Values.environments }}
{{- $env := dict
  "SERIN_ENVIRONMENT" .name
  "SERIN_DATABASE_URL" (required "set database.readerUrl" $.Values.database.readerUrl)
  "SERIN_DATABASE_PASSWORD_FILE" "/secrets/database-reader-password"
  "SERIN_ADMIN_ADDRESS" (include "serin.address" (dict "root" $ "component" "admin" "port" 9060))
  "SERIN_ADMIN_CREDENTIAL_FILE" "/secrets/config-credential"
  "SERIN_PORTAL_ADDRESS" (include "serin.address" (dict "root" $ "component" "portal" "port" 9070))
  "SERIN_SECRET_KEY_FILE" "/secrets/secret-keys"
  "SERIN_SNAPSHOT_DIR" "/var/lib/serin" }}
{{- $this := dict "root" $ "component" (include "serin.config" .) "program" "serin-config"
  "http" 8080 "grpc" 9080 "values" $.Values.config "type" $.Values.config.serviceType "env" $env
  "secrets" (list "database-reader-password" "config-credential" "secret-keys") }}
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
