# A feature depends only on those before it:
#   calls, events, access, catalog, replicas, freezes, drafts, audit, releases, search, schemas,
#   branches, clients, keys, secrets, guards, registry, endpoints, webhooks, gates, kubernetes,
#   workloads, pipelines, rollouts, stages, requests, imports, restores, retention.
serin_add_subdirectories(.)
serin_program(serin-admin
  serin_admin_audit serin_admin_freezes serin_admin_guards serin_admin_imports serin_admin_migrations
  serin_admin_registry serin_admin_requests serin_admin_rollouts serin_admin_search
  serin_admin_replicas serin_admin_restores serin_admin_retention
  serin_admin_secrets serin_admin_stages serin_admin_webhooks serin_admin_workloads serin_service)
