# The three services, the command line and the agent. Build it from the repository's root:
#   docker build -f deploy/Dockerfile -t serin .
FROM debian:12-slim AS build
WORKDIR /src
COPY . /src
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && deploy/package.sh

FROM debian:12-slim
COPY --from=build /src/build/package/*.deb /tmp/
# curl is for health checks.
RUN apt-get update && apt-get install -y --no-install-recommends curl /tmp/serin_*.deb \
  && rm -rf /tmp/serin_*.deb /var/lib/apt/lists/*
# A new volume takes its owner from the directory that it is first mounted on.
RUN useradd --uid 10001 --user-group --create-home serin \
  && install -d -o serin -g serin /var/lib/serin \
    /secrets/postgres /secrets/admin /secrets/portal /secrets/config \
    /secrets/config-dev /secrets/config-prod
COPY deploy/compose/make-secrets.sh /usr/local/bin/serin-make-secrets
USER 10001:10001
CMD ["serin", "--help"]
