apiVersion: v1
kind: Service
metadata:
  name: wordwell
spec:
  selector:
    app.kubernetes.io/name: wordwell
  ports:
    - { name: http, port: 80, targetPort: http }
