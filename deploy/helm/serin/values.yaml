# Required: an image built from deploy/Dockerfile, with its tag.
image: ""
imagePullSecrets: []

# Required: a Secret with the keys database-password, portal-credential, config-credential,
# admin-token, admin-password and secret-keys. Each environment needs one too, with the files of
# `serin replica-secrets`, named as this one with -config-NAME after it.
existingSecret: ""

database:
  # Both required, without passwords: the owner's URL, and the config services', such as
  # postgresql://serin_config_ENV@HOST/serin. There ENV stands for each environment's name.
  url: ""
  replicaUrl: ""
  # Without a replicaUrl, all config services share this role and the secrets of existingSecret, so
  # each can read every environment. See "Separating the environments" in docs/operate/upgrading.md.
  readerUrl: ""
  # A Secret whose ca.crt is mounted as /database-ca/ca.crt, for sslrootcert in the URLs.
  caSecret: ""

tls:
  # A Secret with tls.crt, tls.key and ca.crt, whose certificate names every Service of the release.
  secretName: ""
  # Whether the admin service asks the others for their certificates.
  mutual: false

# Each gets a config service of its own. `address` is where `serin watch` and `serin agent` find it,
# if not at its Service.
environments:
  - name: dev
  - name: prod

# Each `env` has further variables, such as SERIN_MAX_STREAMS.
admin:
  replicas: 2
  # The most that it takes under load, as for the portal.
  resources: { requests: { cpu: 100m, memory: 512Mi } }
  env: {}
portal:
  replicas: 2
  resources: { requests: { cpu: 100m, memory: 512Mi } }
  env: {}
  serviceType: ClusterIP
config:
  replicas: 2
  resources: { requests: { cpu: 100m, memory: 256Mi } }
  env: {}
  serviceType: ClusterIP
  snapshot:
    # If false, a snapshot outlives its container but not its pod.
    persistent: true
    size: 2Gi
    storageClassName: ""
