{{- $env := dict
  "SERIN_ADMIN_ADDRESS" (include "serin.address" (dict "root" $ "component" "admin" "port" 9060))
  "SERIN_ADMIN_CREDENTIAL_FILE" "/secrets/portal-credential" }}
{{- $this := dict "root" $ "component" "portal" "program" "serin-portal" "http" 8070 "grpc" 9070
  "values" .Values.portal "type" .Values.portal.serviceType "env" $env
  "secrets" (list "portal-credential") }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "serin.metadata" $this | nindent 2 }}
spec:
  {{- include "serin.pods" $this | nindent 2 }}
---
{{ include "serin.service" $this }}
