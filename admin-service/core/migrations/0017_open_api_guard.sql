-- Whether the app's calls by Apollo's Open API are refused where another call would need `force`.
ALTER TABLE apps ADD COLUMN guard_open_api boolean NOT NULL DEFAULT false;
