apiVersion: apps/v1
kind: Deployment
metadata:
  name: wordwell
spec:
  # The autoscaler owns `replicas`: naming it here would reset the count at every apply.
  selector:
    matchLabels:
      app.kubernetes.io/name: wordwell
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  progressDeadlineSeconds: 1800
  template:
    metadata:
      labels:
        app.kubernetes.io/name: wordwell
    spec:
      automountServiceAccountToken: false
      # Otherwise the Service named wordwell sets WORDWELL_PORT to tcp://ADDRESS:80 in every pod.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: wordwell
      initContainers:
        - name: pull
          image: wordwell
          args: [pull, cc.tr.300, --output, /models/cc.tr.300.wordwell, --skip-existing]
          resources:
            requests: { cpu: "1", memory: 1Gi, ephemeral-storage: 20Gi }
            limits: { memory: 4Gi }
          securityContext: &locked-down
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: models, mountPath: /models }
            - { name: cache, mountPath: /cache }
      containers:
        - name: wordwell
          image: wordwell
          args: [serve, /models, --stateless]
          env:
            - name: WORDWELL_API_KEY
              valueFrom:
                secretKeyRef: { name: wordwell, key: api-key }
          ports:
            - { name: http, containerPort: 8080 }
          # Search threads follow the CPU limit. Most of the memory is page cache: see docs/deployment.md.
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { cpu: "2", memory: 6Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
          lifecycle:
            # Requests keep arriving for a moment after a pod is told to stop, until every node has heard of it.
            preStop:
              sleep: { seconds: 5 }
          securityContext: *locked-down
          volumeMounts:
            - { name: models, mountPath: /models, readOnly: true }
            - { name: cache, mountPath: /cache }
      volumes:
        - { name: models, emptyDir: {} }
        - { name: cache, emptyDir: {} }
