# Serin with its own PostgreSQL, and the environments dev and prod. docs/operate/deploying.md explains it.
name: serin

x-serin: &serin
  image: serin:local
  # The service `secrets` builds it.
  pull_policy: never
  restart: unless-stopped
  stop_grace_period: 60s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

# With compose.tls.yaml the checks use HTTPS, but the certificate need not name 127.0.0.1.
x-health: &health
  interval: 2s
  timeout: 5s
  retries: 5
  start_period: 2m

x-config: &config
  <<: *serin
  command: [serin-config]
  healthcheck:
    <<: *health
    test: curl -fsSk "http$${SERIN_TLS_CERT_FILE:+s}://127.0.0.1:8080/readyz"
  depends_on:
    admin: { condition: service_healthy }
    roles: { condition: service_completed_successfully }
  networks: [default, database]

x-config-environment: &config-environment
  SERIN_GRPC_ADDRESS: 0.0.0.0:9080
  SERIN_HTTP_ADDRESS: 0.0.0.0:8080
  SERIN_DATABASE_PASSWORD_FILE: /secrets/config/database-password
  SERIN_ADMIN_ADDRESS: admin:9060
  SERIN_ADMIN_CREDENTIAL_FILE: /secrets/config/credential
  SERIN_PORTAL_ADDRESS: portal:9070
  SERIN_SECRET_KEY_FILE: /secrets/config/secret-keys
  SERIN_SNAPSHOT_DIR: /var/lib/serin

services:
  secrets:
    <<: *serin
    build: { context: .., dockerfile: deploy/Dockerfile }
    pull_policy: build
    restart: "no"
    command: [serin-make-secrets, /secrets]
    network_mode: none
    volumes:
      - postgres-secrets:/secrets/postgres
      - admin-secrets:/secrets/admin
      - portal-secrets:/secrets/portal
      - dev-secrets:/secrets/config-dev
      - prod-secrets:/secrets/config-prod

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD_FILE: /secrets/postgres/superuser-password
      SERIN_SECRETS: /secrets/postgres
      SERIN_ROLES_FILE: /usr/share/serin/roles.sql
    healthcheck:
      <<: *health
      # Over TCP, which the server that runs the first start's scripts does not listen on.
      test: [CMD, pg_isready, -U, postgres, -h, 127.0.0.1, -p, "5432"]
    depends_on:
      secrets: { condition: service_completed_successfully }
    networks: [database]
    volumes:
      - database:/var/lib/postgresql/data
      - postgres-secrets:/secrets/postgres:ro
      - ./compose/create-database.sh:/docker-entrypoint-initdb.d/serin.sh:ro
      - ./postgres/roles.sql:/usr/share/serin/roles.sql:ro

  roles:
    image: postgres:15
    restart: "no"
    user: postgres
    entrypoint: [/usr/share/serin/create-roles.sh]
    environment:
      SERIN_SECRETS: /secrets/postgres
      SERIN_SERVER_URL: postgresql://postgres@postgres:5432/postgres
    depends_on:
      postgres: { condition: service_healthy }
    networks: [database]
    volumes:
      - postgres-secrets:/secrets/postgres:ro
      - ./compose/create-roles.sh:/usr/share/serin/create-roles.sh:ro

  admin:
    <<: *serin
    command: [serin-admin]
    environment:
      SERIN_GRPC_ADDRESS: 0.0.0.0:9060
      SERIN_HTTP_ADDRESS: 0.0.0.0:8060
      SERIN_DATABASE_URL: postgresql://serin@postgres:5432/serin
      SERIN_DATABASE_PASSWORD_FILE: /secrets/admin/database-password
      SERIN_PORTAL_CREDENTIAL_FILE: /secrets/admin/portal-credential
      SERIN_CONFIG_CREDENTIAL_FILE: /secrets/admin/config-credential
      SERIN_BOOTSTRAP_TOKEN_FILE: /secrets/admin/admin-token
      SERIN_BOOTSTRAP_PASSWORD_FILE: /secrets/admin/admin-password
      SERIN_SECRET_KEY_FILE: /secrets/admin/secret-keys
      SERIN_ENVIRONMENTS: dev=${SERIN_HOST:-127.0.0.1}:9080,prod=${SERIN_HOST:-127.0.0.1}:9081
    healthcheck:
      <<: *health
      test: curl -fsSk "http$${SERIN_TLS_CERT_FILE:+s}://127.0.0.1:8060/readyz"
    depends_on:
      postgres: { condition: service_healthy }
    networks: [default, database]
    volumes:
      - admin-secrets:/secrets/admin:ro

  portal:
    <<: *serin
    command: [serin-portal]
    environment:
      SERIN_GRPC_ADDRESS: 0.0.0.0:9070
      SERIN_HTTP_ADDRESS: 0.0.0.0:8070
      SERIN_ADMIN_ADDRESS: admin:9060
      SERIN_ADMIN_CREDENTIAL_FILE: /secrets/portal/portal-credential
    healthcheck:
      <<: *health
      test: curl -fsSk "http$${SERIN_TLS_CERT_FILE:+s}://127.0.0.1:8070/readyz"
    depends_on:
      admin: { condition: service_healthy }
    ports:
      - ${SERIN_BIND:-127.0.0.1}:8070:8070
      - ${SERIN_BIND:-127.0.0.1}:9070:9070
    volumes:
      - portal-secrets:/secrets/portal:ro

  config-dev:
    <<: *config
    environment:
      <<: *config-environment
      SERIN_ENVIRONMENT: dev
      SERIN_DATABASE_URL: postgresql://serin_config_dev@postgres:5432/serin
    ports:
      - ${SERIN_BIND:-127.0.0.1}:8080:8080
      - ${SERIN_BIND:-127.0.0.1}:9080:9080
    volumes:
      - dev-secrets:/secrets/config:ro
      - dev-snapshot:/var/lib/serin

  config-prod:
    <<: *config
    environment:
      <<: *config-environment
      SERIN_ENVIRONMENT: prod
      SERIN_DATABASE_URL: postgresql://serin_config_prod@postgres:5432/serin
    ports:
      - ${SERIN_BIND:-127.0.0.1}:8081:8080
      - ${SERIN_BIND:-127.0.0.1}:9081:9080
    volumes:
      - prod-secrets:/secrets/config:ro
      - prod-snapshot:/var/lib/serin

networks:
  database: { internal: true }

volumes:
  database:
  postgres-secrets:
  admin-secrets:
  portal-secrets:
  dev-secrets:
  prod-secrets:
  # An override's config service may still use the secrets that all of them once shared.
  config-secrets:
  dev-snapshot:
  prod-snapshot:
