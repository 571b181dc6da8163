# TLS for compose.yaml, mutual between the services. docs/operate/deploying.md explains it.
x-volumes: &volumes
  - ${SERIN_TLS_DIR:?name the folder with tls.crt, tls.key and ca.crt}:/certificates:ro

x-files: &files
  SERIN_TLS_CERT_FILE: /certificates/tls.crt
  SERIN_TLS_KEY_FILE: /certificates/tls.key
  SERIN_TLS_CA_FILE: /certificates/ca.crt

x-config: &config
  volumes: *volumes
  environment:
    <<: *files
    SERIN_ADMIN_ADDRESS: grpcs://admin:9060
    SERIN_PORTAL_ADDRESS: grpcs://portal:9070

services:
  admin:
    volumes: *volumes
    environment:
      <<: *files
      SERIN_MUTUAL_TLS: "true"
      SERIN_ENVIRONMENTS: dev=grpcs://${SERIN_HOST:-127.0.0.1}:9080,prod=grpcs://${SERIN_HOST:-127.0.0.1}:9081

  portal:
    volumes: *volumes
    environment:
      <<: *files
      SERIN_ADMIN_ADDRESS: grpcs://admin:9060

  config-dev: *config
  config-prod: *config
