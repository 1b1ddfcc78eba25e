# kubectl apply -k deploy/agones, once the Secret that docs/hosting.md describes exists.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - fleet.yaml
  - autoscaler.yaml
  - postgres.yaml
images:
  - name: tallyho
    newName: registry.example.com/tallyho
    newTag: latest
