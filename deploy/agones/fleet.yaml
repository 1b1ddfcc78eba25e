apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tallyho
spec:
  replicas: 2
  template:
    spec:
      ports:
        - { name: game, portPolicy: Dynamic, containerPort: 27960, protocol: UDP }
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      lists:
        players: { capacity: 64 }
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "27961"
        spec:
          # A Service called tallyho-server would set TALLYHO_SERVER_PORT, which is a setting.
          enableServiceLinks: false
          securityContext:
            fsGroup: 10001
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: server
              image: tallyho
              env:
                - { name: TALLYHO_SERVER_MAX_PLAYERS, value: "64" }
                - { name: TALLYHO_AGONES_WAIT_FOR_ALLOCATION, value: "true" }
                - { name: TALLYHO_LOG_FORMAT, value: json }
                - { name: TALLYHO_SERVER_KEY_FILE, value: /run/tallyho/server.key }
                - { name: TALLYHO_HTTP_ADMIN_TOKEN_FILE, value: /run/tallyho/admin-token }
                - { name: TALLYHO_STORE_DB, value: "postgresql://tallyho@tallyho-postgres/tallyho" }
                - name: PGPASSWORD
                  valueFrom:
                    secretKeyRef: { name: tallyho, key: db-password }
                # For bots.yaml, give the range that pods' traffic comes from.
                - { name: TALLYHO_NET_EXEMPT_RANGES, value: "" }
              # No CPU limit: throttling would make ticks late.
              resources:
                requests: { cpu: 250m, memory: 128Mi }
                limits: { memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: secrets, mountPath: /run/tallyho, readOnly: true }
                - { name: data, mountPath: /var/lib/tallyho }
          volumes:
            - name: secrets
              secret: { secretName: tallyho, defaultMode: 0440 }
            - name: data
              emptyDir: {}
