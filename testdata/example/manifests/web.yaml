apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {dedicated: web}
      tolerations:
        - key: dedicated
          value: Web
          effect: NoSchedule
      containers: [{name: web, image: shop/web:1.4}]
