# A load test of one server, whose address is in the ConfigMap tallyho-bots: see docs/hosting.md.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: tallyho-bots-
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      containers:
        - name: bots
          image: registry.example.com/tallyho:latest
          command: [tallyho-client, bots, --connect, $(SERVER), --json]
          args: [--behaviour, play, --count, "32", --seconds, "120"]
          envFrom:
            - configMapRef: { name: tallyho-bots }
          resources:
            requests: { cpu: 500m, memory: 128Mi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
