{{- if and .Values.tls.mutual (not .Values.tls.secretName) }}
{{- fail "tls.mutual needs tls.secretName" }}
{{- end }}
{{- $environments := list }}
{{- range .Values.environments }}
{{- $service := include "serin.address" (dict "root" $ "component" (include "serin.config" .) "port" 9080) }}
{{- $environments = append $environments (print .name "=" (default $service .address)) }}
{{- end }}
{{- $env := dict
  "SERIN_DATABASE_URL" (required "set database.url" .Values.database.url)
  "SERIN_DATABASE_PASSWORD_FILE" "/secrets/database-password"
  "SERIN_PORTAL_CREDENTIAL_FILE" "/secrets/portal-credential"
  "SERIN_CONFIG_CREDENTIAL_FILE" "/secrets/config-credential"
  "SERIN_BOOTSTRAP_TOKEN_FILE" "/secrets/admin-token"
  "SERIN_BOOTSTRAP_PASSWORD_FILE" "/secrets/admin-password"
  "SERIN_SECRET_KEY_FILE" "/secrets/secret-keys"
  "SERIN_ENVIRONMENTS" (join "," $environments)
  "SERIN_ADVERTISE_GRPC_ADDRESS" "$(POD_IP):9060"
  "SERIN_MUTUAL_TLS" .Values.tls.mutual }}
{{- $this := dict "root" $ "component" "admin" "program" "serin-admin" "http" 8060 "grpc" 9060
  "values" .Values.admin "env" $env "serviceAccount" (print .Release.Name "-admin")
  "secrets" (list "database-password" "portal-credential" "config-credential" "admin-token" "admin-password" "secret-keys") }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "serin.metadata" $this | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "serin.metadata" $this | nindent 2 }}
spec:
  {{- include "serin.pods" $this | nindent 2 }}
---
{{ include "serin.service" $this }}
