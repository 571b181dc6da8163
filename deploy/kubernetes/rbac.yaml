# All that the admin service needs, in one namespace. Apply it in each one that an app is bound to:
#
#   kubectl apply --namespace prod --filename deploy/kubernetes/rbac.yaml
#
# The subject is the service account serin-admin of the namespace serin. Change it if yours differs.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: serin
rules:
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, create, update, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, create, update, delete]
  # To say why one is not ready, and to see that the last has gone.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # To point one at the new stable Deployment.
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, update]
  - apiGroups: [networking.istio.io]
    resources: [destinationrules, virtualservices]
    verbs: [get, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: serin
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: serin
subjects:
  - kind: ServiceAccount
    name: serin-admin
    namespace: serin
