# A feature depends only on those before it:
#   calls, access, catalog, keys, drafts, releases, branches, clients, guards, registry,
#   endpoints, gates, kubernetes, workloads, pipelines, rollouts, stages.
serin_add_subdirectories(.)
serin_program(serin-admin
  serin_admin_guards serin_admin_keys serin_admin_migrations serin_admin_registry serin_admin_rollouts
  serin_admin_stages serin_admin_workloads serin_service)
