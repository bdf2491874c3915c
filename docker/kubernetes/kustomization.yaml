# kubectl create secret generic wordwell --from-literal=api-key="$(openssl rand -hex 32)"
# kubectl apply -k docker/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
images:
  # Build the Dockerfile, push it, and name it here.
  - name: wordwell
    newName: registry.example.com/wordwell
    newTag: 0.1.0
