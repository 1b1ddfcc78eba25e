# The database that the fleet shares. For a managed one, leave this file out of kustomization.yaml
# and change TALLYHO_STORE_DB in fleet.yaml.
apiVersion: v1
kind: Service
metadata:
  name: tallyho-postgres
spec:
  selector: { app: tallyho-postgres }
  ports:
    - port: 5432
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tallyho-postgres
spec:
  serviceName: tallyho-postgres
  selector:
    matchLabels: { app: tallyho-postgres }
  template:
    metadata:
      labels: { app: tallyho-postgres }
    spec:
      containers:
        - name: postgres
          image: docker.io/library/postgres:17
          env:
            - { name: PGDATA, value: /var/lib/postgresql/data/cluster }
            - { name: POSTGRES_USER, value: tallyho }
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: { name: tallyho, key: db-password }
          readinessProbe:
            exec:
              command: [pg_isready, --host, 127.0.0.1, --username, tallyho]
          resources:
            requests: { cpu: 250m, memory: 256Mi }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 5Gi }
