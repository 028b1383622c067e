apiVersion: v1
kind: Pod
metadata: {name: accepted, namespace: shop}
spec:
  tolerations: [{operator: Exists}]
  containers: [{name: app, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: ignored, namespace: shop}
spec:
  nodeSelector: {team: a}
  nodeSelector: {team: b}
  containers: [{name: app, image: app}]
---
apiVersion: example.com/v1
kind: Cache
metadata: {name: custom}
spec:
  pod:
    nodeSelector: {team: a}
