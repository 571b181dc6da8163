# An application that reads /config/shop.properties, which the agent keeps current.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      # One user for both containers, since only its owner can read a file with secrets.
      securityContext:
        runAsUser: 10001
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: serin-agent
          image: serin.invalid/serin # Yours, built from deploy/Dockerfile.
          # A sidecar: it starts before the application, and stops after it.
          restartPolicy: Always
          command: [serin-agent, shop/prod, --out, /config/shop.properties]
          # Replace it with your program's own check of a file.
          args: [--check, "grep -Eq '^pool=[1-9][0-9]*$' {}"]
          env:
            - { name: SERIN_CONFIG, value: "serin-config-prod.serin.svc:9080" }
            - { name: SERIN_CACHE_DIR, value: /cache }
          envFrom:
            - secretRef: { name: shop-serin }
          # The application starts only once there is a file.
          startupProbe:
            exec: { command: [test, -e, /config/shop.properties] }
            periodSeconds: 1
            failureThreshold: 300
          volumeMounts:
            - { name: config, mountPath: /config }
            - { name: cache, mountPath: /cache }
          securityContext: &restricted
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
      containers:
        - name: shop
          image: serin.invalid/shop # Your application.
          volumeMounts:
            - { name: config, mountPath: /config, readOnly: true }
          securityContext: *restricted
      volumes:
        - { name: config, emptyDir: { medium: Memory } }
        - { name: cache, emptyDir: {} }
