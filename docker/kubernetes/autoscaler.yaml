apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: wordwell
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: wordwell
  minReplicas: 2
  maxReplicas: 10
  # CPU alone: memory is mostly page cache, which fills whatever the load.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
