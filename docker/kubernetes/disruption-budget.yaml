apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: wordwell
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: wordwell
