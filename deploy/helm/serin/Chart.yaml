apiVersion: v2
name: serin
description: Serin's three services, for an existing PostgreSQL
type: application
version: 0.1.0
appVersion: 0.1.0
